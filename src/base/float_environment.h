#pragma once

#include <cstdint>

namespace foothill {

// Gives this thread IEEE's default arithmetic for a scope. Kernels run on callers' threads, and a
// program built with -ffast-math flushes subnormals to zero on all of them.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() : saved_(Read()) {
    if (!WasDefault()) Write(kDefault);
  }
  ~DefaultFloatEnvironment() {
    if (!WasDefault()) Write(saved_);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

 private:
#if defined(__x86_64__)
  using Word = uint32_t;
  static constexpr Word kDefault = 0x1F80;
  static constexpr Word kStatusFlags = 0x3F;
  static Word Read() {
    Word word = 0;
    asm volatile("stmxcsr %0" : "=m"(word));
    return word;
  }
  static void Write(Word word) { asm volatile("ldmxcsr %0" : : "m"(word) : "memory"); }
#elif defined(__aarch64__)
  using Word = uint64_t;
  static constexpr Word kDefault = 0;
  static constexpr Word kStatusFlags = 0;
  static Word Read() {
    Word word = 0;
    asm volatile("mrs %0, fpcr" : "=r"(word));
    return word;
  }
  static void Write(Word word) { asm volatile("msr fpcr, %0" : : "r"(word) : "memory"); }
#else
#error "Foothill runs on x86-64 and AArch64"
#endif

  bool WasDefault() const { return (saved_ & ~kStatusFlags) == kDefault; }

  Word saved_;
};

}  // namespace foothill
