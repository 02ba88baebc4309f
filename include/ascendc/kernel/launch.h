// What <<<>>>, ICPU_RUN_KF, aclrtlaunch_NAME and a loaded binary all come down to.
#pragma once

#include <utility>

#include "ascendc/kernel/describe.h"
#include "ascendc/kernel/launch_stub.h"

// The product that this file was built for, whose profile holds unless FOOTHILL_SOC names another.
#ifdef FOOTHILL_BUILD_SOC
[[maybe_unused]] static constexpr const char* kFoothillSoc = FOOTHILL_BUILD_SOC;
#else
[[maybe_unused]] static constexpr const char* kFoothillSoc = nullptr;
#endif

namespace foothill::isa {

struct Target {
  enum class Route : uint8_t { kChevrons, kStub, kCpu };

  Route route;
  Call kernel;
  const char* soc;
  int64_t blocks = 0;
  void* stream = nullptr;
};

// `run` gets a copy of the bytes.
struct Closure {
  void (*run)(const void* bytes);
  const void* bytes;
  size_t size;
};

struct EntryParameter {
  size_t bytes;
  bool is_pointer;
  Type type;  // kOther unless it is a number
};

// An entry as aclrtBinaryGetFunction finds it. `run` takes the arguments, each on 8 bytes.
struct BinaryEntry {
  Call kernel;
  const char* soc;
  void (*run)(const void* arguments);
  const EntryParameter* parameters;
  size_t count;
};

// What the source says about an entry's parameters.
struct EntryNotes {
  // For each there is its name, a colon, the type that the kernel casts it to, and a space.
  const char* names;
  const Type* pointees;
};

#pragma GCC visibility push(default)
// Returns an aclError. A null `run` refuses the launch, over a null pointer to a struct argument.
// `entry` is the kernel, if `run` calls it through a pointer.
int Launch(const Target& target, const Closure& closure, const void* entry);
void* AllocateForCpu(size_t bytes);
void FreeForCpu(void* address);
void SetCpuTilingKey(uint64_t key);
#pragma GCC visibility pop

template <class Function, class... Args>
int LaunchWith(const Target& target, Function function, Args... args) {
  static_assert(((std::is_trivially_copy_constructible_v<Args> &&
                  std::is_trivially_destructible_v<Args>)&&...),
                "a kernel's arguments are copied as bytes, so they must be plain data");
  auto body = [=]() mutable { function(args...); };
  using Body = decltype(body);
  static_assert(alignof(Body) <= 64, "a kernel's arguments may be aligned to 64 bytes at most");
  const auto run = [](const void* bytes) {
    RequireBoundary(kBoundaryVersion);
    Body own = *static_cast<const Body*>(bytes);
    own();
  };
  const void* entry = nullptr;
  if constexpr (std::is_pointer_v<Function>) entry = reinterpret_cast<const void*>(function);
  return Launch(target, {run, &body, sizeof body}, entry);
}

// NOLINTBEGIN(google-explicit-constructor)

// As on Ascend, where a launch goes through a stub, any pointer will do for a pointer.
template <class Pointer>
struct AnyPointer {
  AnyPointer(const void* address) : value(static_cast<Pointer>(const_cast<void*>(address))) {}
  operator Pointer() const { return value; }

  Pointer value;
};

struct Ignored {
  template <class T>
  Ignored(const T& /*value*/) {}
};

// NOLINTEND(google-explicit-constructor)

template <class Parameter, class Plain = std::decay_t<Parameter>>
using Given = std::conditional_t<std::is_pointer_v<Plain>, AnyPointer<Plain>, Plain>;

// Nth is declared for an empty list too, as a kernel may have no parameters.
template <size_t kIndex, class... Types>
struct Nth;
template <size_t kIndex, class First, class... Rest>
struct Nth<kIndex, First, Rest...> : Nth<kIndex - 1, Rest...> {};
template <class First, class... Rest>
struct Nth<0, First, Rest...> : Identity<std::decay_t<First>> {};

template <class CallByName, class... Parameters>
struct TypedLaunch {
  int operator()(Given<Parameters>... args) const {
    return LaunchWith(target, entry, static_cast<std::decay_t<Parameters>>(args)...);
  }

  // Only a call by name gets the default arguments.
  template <class... Args, std::enable_if_t<(sizeof...(Args) < sizeof...(Parameters)), int> = 0>
  int operator()(Args... args) const {
    return WithDefaults(std::index_sequence_for<Args...>(), args...);
  }

  template <size_t... kIndex>
  int WithDefaults(std::index_sequence<kIndex...> /*given*/,
                   Given<typename Nth<kIndex, Parameters...>::type>... args) const {
    return LaunchWith(target, call,
                      static_cast<typename Nth<kIndex, Parameters...>::type>(args)...);
  }

  Target target;
  void (*entry)(Parameters...);
  CallByName call;
};

template <class CallByName>
struct MakeTypedLaunch {
  template <class... Parameters>
  TypedLaunch<CallByName, Parameters...> operator()(void (*entry)(Parameters...)) const {
    return {target, entry, call};
  }

  Target target;
  CallByName call;
};

// `with_entry` passes the kernel to its argument, which fails for an overloaded name or a template
// still to be deduced. Then `call`, which calls it by name, serves instead.
template <class WithEntry, class CallByName>
auto Prepare(WithEntry with_entry, CallByName call, const Target& target) {
  if constexpr (std::is_invocable_v<WithEntry, MakeTypedLaunch<CallByName>>) {
    return with_entry(MakeTypedLaunch<CallByName>{target, call});
  } else {
    return [=](auto... args) { return LaunchWith(target, call, args...); };
  }
}

inline Target Chevrons(const char* name, const char* soc, int64_t blocks, Ignored /*l2*/ = nullptr,
                       void* stream = nullptr, Site site = Here()) {
  return {Target::Route::kChevrons, {name, site}, soc, blocks, stream};
}

template <class T>
T ReadArgument(const void* address) {
  struct Bytes {
    unsigned char each[sizeof(T)];
  } bytes;
  __builtin_memcpy(&bytes, address, sizeof bytes);
  return __builtin_bit_cast(T, bytes);
}

// A stub takes a struct by a pointer to host memory.
template <class Parameter, class Passed>
inline constexpr bool kByPointer = std::is_pointer_v<Passed> && !std::is_pointer_v<Parameter>;

template <class Parameter, class Passed>
Parameter FromStub(Passed passed) {
  if constexpr (kByPointer<Parameter, Passed>) {
    return ReadArgument<Parameter>(passed);
  } else if constexpr (std::is_same_v<Passed, Enumerator>) {
    return static_cast<Parameter>(passed.value);
  } else {
    return static_cast<Parameter>(Given<Parameter>(passed));
  }
}

template <class Parameter, class Passed>
bool IsMissing([[maybe_unused]] Passed passed) {
  if constexpr (kByPointer<Parameter, Passed>) return passed == nullptr;
  return false;
}

template <class... Parameters, class... Passed>
uint32_t LaunchFromStub(const Target& target, void (*entry)(Parameters...), Passed... passed) {
  const bool lacks_one = (IsMissing<std::decay_t<Parameters>>(passed) || ...);
  return static_cast<uint32_t>(
      lacks_one ? Launch(target, {}, nullptr)
                : LaunchWith(target, entry, FromStub<std::decay_t<Parameters>>(passed)...));
}

template <class Parameter, class Pointee = std::remove_cv_t<std::remove_pointer_t<Parameter>>>
constexpr Type PointeeOf() {
  if constexpr (std::is_arithmetic_v<Pointee> || kIsShortFloat<Pointee>) return TypeOf<Pointee>();
  return Type::kOther;
}

template <auto kEntry, class Signature = decltype(+kEntry)>
struct Packed;

template <auto kEntry, class... Parameters>
struct Packed<kEntry, void (*)(Parameters...)> {
  static constexpr size_t kCount = sizeof...(Parameters);
  static constexpr EntryParameter kEach[] = {
      {sizeof(std::decay_t<Parameters>), std::is_pointer_v<std::decay_t<Parameters>>,
       TypeOf<std::decay_t<Parameters>>()}...,
      {}};

  static constexpr Type kPointees[] = {PointeeOf<std::decay_t<Parameters>>()..., Type::kOther};

  static constexpr size_t Offset(size_t index) {
    return index == 0 ? 0 : Offset(index - 1) + (kEach[index - 1].bytes + 7) / 8 * 8;
  }

  template <size_t... kIndex>
  static void Unpack([[maybe_unused]] const char* bytes, std::index_sequence<kIndex...> /*all*/) {
    [](std::decay_t<Parameters>... args) {
      kEntry(args...);
    }(ReadArgument<std::decay_t<Parameters>>(bytes + Offset(kIndex))...);
  }

  static void Run(const void* bytes) {
    RequireBoundary(kBoundaryVersion);
    Unpack(static_cast<const char*>(bytes), std::make_index_sequence<kCount>());
  }

  static constexpr BinaryEntry Entry(const char* name, const char* soc, Site site = Here()) {
    return {{name, site}, soc, Run, kEach, kCount};
  }
};

}  // namespace foothill::isa
