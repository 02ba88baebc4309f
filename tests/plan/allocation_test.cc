// A program of its own, since it replaces operator new to watch allocations and to make them fail.
#include <atomic>
#include <cstdlib>
#include <new>
#include <utility>

#include "aclnnop/aclnn_hans_encode.h"
#include "support/calls.h"
#include "support/variations.h"

namespace {

std::atomic<size_t> allocated_bytes = 0;
thread_local int64_t allocations_until_failure = -1;

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  allocated_bytes += size;
  void* memory =
      allocations_until_failure-- == 0 ? nullptr : std::malloc(std::max<size_t>(size, 1));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void* operator new[](size_t size) { return operator new(size); }
void operator delete[](void* memory) noexcept { operator delete(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }
void operator delete[](void* memory, size_t /*size*/) noexcept { operator delete(memory); }

namespace foothill::test {
namespace {

TEST(Allocation, AnActivationCopiesOnlyForAPartialOverlap) {
  constexpr int64_t kSide = 1024;
  constexpr int64_t kCount = kSide * kSide;
  const DeviceBytes storage(Bytes(8 * kCount));
  for (const Operator* op : ActivationOperators()) {
    for (const aclDataType dtype : kFloatDtypes) {
      const auto allocated = [&](const Dims& in_strides, const Dims& out_strides,
                                 int64_t out_offset) {
        const size_t before = allocated_bytes;
        EXPECT_OK((Activation{op, 0.5F}.Call(
            MakeTensor(storage.data(), dtype, {kSide, kSide}, in_strides),
            MakeTensor(storage.data(), dtype, {kSide, kSide}, out_strides, out_offset))));
        return allocated_bytes - before;
      };
      constexpr size_t kSmall = 200000;  // room for one result table
      EXPECT_LT(allocated({kSide, 1}, {kSide, 1}, 0), kSmall) << "in place";
      EXPECT_LT(allocated({1, kSide}, {kSide, 1}, kCount), kSmall) << "transposed";
      EXPECT_LT(allocated({2 * kSide, 2}, {2 * kSide, 2}, 1), kSmall) << "interleaved";
      EXPECT_LT(allocated({2 * kSide, 1}, {2 * kSide, 1}, kSide), kSmall)
          << "the two halves of each row";
      EXPECT_GT(allocated({kSide, 1}, {kSide, 1}, 1), kCount) << "shifted";
    }
  }
}

// Fails each allocation of a whole program in turn. It must see an error or succeed, and go on.
TEST(Allocation, RunningOutOfMemoryIsAlwaysAStatus) {
  const WithSettings settings({.threads = 1});
  const Bytes input = NormalElements(ACL_BF16, 32768, 1);
  const auto program = [&] {
    aclrtStream stream = nullptr;
    void* fixed = nullptr;
    static uint8_t pdf[1024];
    static uint8_t mantissa[32768];
    const auto tensor = [](const void* address, aclDataType dtype, int64_t count) {
      return TensorHandle(aclCreateTensor(&count, 1, dtype, nullptr, 0, ACL_FORMAT_ND, &count, 1,
                                          const_cast<void*>(address)),
                          aclDestroyTensor);
    };
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    const bool passed =
        aclrtCreateStream(&stream) == 0 &&
        aclrtMalloc(&fixed, 65536, ACL_MEM_MALLOC_HUGE_FIRST) == 0 &&
        aclnnHansEncodeGetWorkspaceSize(
            tensor(input.data(), ACL_BF16, 32768).get(), tensor(pdf, ACL_INT32, 256).get(), true,
            false, tensor(mantissa, ACL_BF16, 16384).get(), tensor(fixed, ACL_BF16, 32768).get(),
            tensor(nullptr, ACL_BF16, 0).get(), &bytes, &executor) == 0 &&
        aclnnHansEncode(nullptr, 0, executor, stream) == 0 && aclrtSynchronizeStream(stream) == 0;
    // A call may get over a failure, so only a run that met none is the last.
    const bool met_none = std::exchange(allocations_until_failure, -1) >= 0;
    EXPECT_TRUE(passed || !met_none);
    EXPECT_OK(fixed == nullptr ? 0 : aclrtFree(fixed));
    EXPECT_OK(stream == nullptr ? 0 : aclrtDestroyStream(stream));
    return met_none;
  };
  int64_t failures = 0;
  for (allocations_until_failure = 0; !program(); allocations_until_failure = failures)
    ASSERT_LT(++failures, 1000);
  EXPECT_GT(failures, 30);
}

}  // namespace
}  // namespace foothill::test
