// Views of global memory (GM) and of a core's own memories.
#pragma once

#include "ascendc/kernel/expression.h"
#include "ascendc/kernel/language.h"
#include "ascendc/kernel/shape.h"

namespace foothill::isa {

template <class T>
uint64_t BytesFor(uint64_t count) {
  if (kPacked < T >> 1 && count % kPacked<T> != 0)
    Refuse({"int4b_t", Here()}, "an offset or a count must be even");
  return count / kPacked<T> * sizeof(T);
}

template <class T>
constexpr void RequireWholeBytes() {
  static_assert(kPacked<T> == 1,
                "Foothill does not support single int4b_t elements; ReinterpretCast to int8_t");
}

}  // namespace foothill::isa

namespace AscendC {

// The positions from A1 on belong to the cube unit.
enum class TPosition : uint8_t {
  GM,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  TSCM,
};
using QuePosition = TPosition;
using TTagType = int32_t;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS };

}  // namespace AscendC

namespace foothill::isa {

constexpr Space SpaceAt(AscendC::TPosition position) {
  constexpr Space kSpaces[] = {Space::kGm,  Space::kUb, Space::kUb,  Space::kUb, Space::kL1,
                               Space::kL0a, Space::kL1, Space::kL0b, Space::kL1, Space::kBias,
                               Space::kL0c, Space::kUb, Space::kL1};
  return position > AscendC::TPosition::TSCM ? Space::kGm : kSpaces[static_cast<int>(position)];
}

}  // namespace foothill::isa

namespace AscendC {

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL };
enum class CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };

// A subscript gives a view that starts at that element, never the element.
template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  // The count is no bound on access: the allocation is.
  void SetGlobalBuffer(__gm__ T* buffer, uint64_t count = 0) {
    address_ = buffer;
    bufferSize_ = count;
  }

  uint64_t GetSize() const { return bufferSize_; }
  __gm__ T* GetPhyAddr(uint64_t offset = 0) const { return (*this)[offset].address_; }

  GlobalTensor operator[](uint64_t offset) const {
    // The sum is taken in integers, since a wild offset must reach the core's check and not be
    // undefined here.
    const uintptr_t address = reinterpret_cast<uintptr_t>(address_) + isa::BytesFor<T>(offset);
    GlobalTensor view;
    view.address_ = reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
    view.bufferSize_ = offset < bufferSize_ ? bufferSize_ - offset : 0;
    return view;
  }

  T GetValue(uint64_t index, isa::Site site = isa::Here()) const {
    std::remove_cv_t<T> value;
    isa::Load({"GetValue", site}, ElementAt(index), 1, &value);
    return value;
  }

  void SetValue(uint64_t index, T value, isa::Site site = isa::Here()) const {
    isa::Store({"SetValue", site}, ElementAt(index), &value);
  }

  __gm__ T& operator()(uint64_t index, isa::Site site = isa::Here()) const {
    return *static_cast<T*>(isa::Reference({"operator()", site}, ElementAt(index)));
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> view;
    view.SetGlobalBuffer(reinterpret_cast<U*>(address_),
                         bufferSize_ * sizeof(T) * isa::kPacked<U> / (sizeof(U) * isa::kPacked<T>));
    return view;
  }

  void SetShapeInfo(const ShapeInfo& shape) { shapeInfo_ = shape; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }

  // The virtual core has no cache.
  template <CacheRwMode kMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode /*mode*/) {}

  isa::Endpoint endpoint() const {
    return {{/*address=*/0, /*buffer=*/0, isa::kElement<T>}, /*is_global=*/true, address_};
  }

  // NOLINTBEGIN(readability-identifier-naming): Ascend's are public, and kernels use them
  T* address_ = nullptr;
  uint64_t bufferSize_ = 0;
  ShapeInfo shapeInfo_;
  // NOLINTEND(readability-identifier-naming)

 private:
  isa::Endpoint ElementAt(uint64_t index) const {
    isa::RequireWholeBytes<T>();
    const uintptr_t address = reinterpret_cast<uintptr_t>(address_) + index * sizeof(T);
    return {{/*address=*/0, /*buffer=*/0, isa::kElement<T>},
            /*is_global=*/true,
            isa::FromBits<const void*>(address)};
  }
};

template <class T>
class LocalTensor : isa::WithOperators<T> {
 public:
  using PrimType = T;

  LocalTensor() : LocalTensor(isa::Span{}) {}

  explicit LocalTensor(const isa::Span& span) : span_(span) {
    span_.local.element = isa::kElement<T>;
  }

  // The tensor starts at a byte address that the kernel chooses, with no TPipe.
  LocalTensor(TPosition position, int64_t address, int64_t count, isa::Site site = isa::Here())
      : LocalTensor(isa::PlaceBufferIn({"LocalTensor", site}, isa::SpaceAt(position), address,
                                       count / isa::kPacked<T>, isa::kElement<T>)) {}

  // The operation covers all of this tensor.
  void operator=(const isa::Expression<T, isa::Op>& work) const {
    isa::Vector({work.name, work.a.site}, work.how, operand(), work.a.operand, work.b.operand,
                isa::Count(GetSize()));
  }

  // The comparison covers as much of the first source as this tensor has bits for.
  template <class U>
  void operator=(const isa::Expression<U, isa::Comparison>& work) const {
    isa::Compare({work.name, work.a.site}, work.how, local(), work.a.operand, work.b.operand,
                 isa::Count(work.a.count < 8 * span_.bytes ? work.a.count : 8 * span_.bytes));
  }

  uint32_t GetSize() const { return GetLength() / sizeof(T) * isa::kPacked<T>; }
  void SetSize(uint32_t count) { span_.bytes = isa::BytesFor<T>(count); }
  uint32_t GetLength() const { return static_cast<uint32_t>(span_.bytes); }
  void SetBufferLen(uint32_t bytes) { span_.bytes = bytes; }

  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  // The tag belongs to the buffer, so it passes through a queue.
  void SetUserTag(TTagType tag, isa::Site site = isa::Here()) const {
    *isa::UserTag({"SetUserTag", site}, local()) = tag;
  }
  TTagType GetUserTag(isa::Site site = isa::Here()) const {
    return *isa::UserTag({"GetUserTag", site}, local());
  }

  // The offset counts the other tensor's elements.
  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& other, uint32_t offset) {
    *this = other[offset].template ReinterpretCast<T>();
  }

  // Returns a host address, for a cast to a pointer. Nothing that goes through the pointer is
  // checked.
  uint64_t GetPhyAddr(uint64_t offset = 0, isa::Site site = isa::Here()) const {
    return reinterpret_cast<uintptr_t>(
        isa::GetPhyAddr({"GetPhyAddr", site}, (*this)[offset].local()));
  }

  LocalTensor operator[](uint64_t offset) const {
    const uint64_t bytes = isa::BytesFor<T>(offset);
    LocalTensor view(span_);
    view.span_.local.address = static_cast<int64_t>(span_.local.address + bytes);
    view.span_.bytes = offset < GetSize() ? span_.bytes - static_cast<int64_t>(bytes) : 0;
    return view;
  }

  T GetValue(uint64_t index, isa::Site site = isa::Here()) const {
    T value;
    isa::Load({"GetValue", site}, ElementAt(index), 1, &value);
    return value;
  }

  template <class U>
  void SetValue(uint64_t index, U value, isa::Site site = isa::Here()) const {
    const T converted = static_cast<T>(value);
    isa::Store({"SetValue", site}, ElementAt(index), &converted);
  }

  T& operator()(uint64_t index, isa::Site site = isa::Here()) const {
    return *static_cast<T*>(isa::Reference({"operator()", site}, ElementAt(index)));
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(span_);
  }

  const isa::Local& local() const { return span_.local; }
  isa::Endpoint endpoint() const { return {span_.local}; }
  isa::Operand operand(int64_t block_stride = 1, int64_t repeat_stride = 8) const {
    return {isa::Operand::Kind::kTensor, span_.local, block_stride, repeat_stride};
  }

 private:
  isa::Endpoint ElementAt(uint64_t index) const {
    isa::RequireWholeBytes<T>();
    return {{static_cast<int64_t>(span_.local.address + index * sizeof(T)), span_.local.buffer,
             isa::kElement<T>}};
  }

  isa::Span span_;
  ShapeInfo shape_;
};

// This allocator hands out consecutive tensors, for kernels without a TPipe.
template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return static_cast<uint32_t>(next_); }

  template <class T>
  LocalTensor<T> Alloc(int64_t count, isa::Site site = isa::Here()) {
    constexpr auto kSpace = kMemory == Hardware::GM
                                ? isa::Space::kUb
                                : static_cast<isa::Space>(static_cast<int>(kMemory) - 1);
    const isa::Span span = isa::PlaceBufferIn({"Alloc", site}, kSpace, next_,
                                              count / isa::kPacked<T>, isa::kElement<T>);
    next_ += (span.bytes + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE;
    return LocalTensor<T>(span);
  }

  template <class T, uint32_t kCount>
  LocalTensor<T> Alloc(isa::Site site = isa::Here()) {
    return Alloc<T>(kCount, site);
  }

  template <TPosition kPosition, class T>
  LocalTensor<T> Alloc(int64_t count, isa::Site site = isa::Here()) {
    return Alloc<T>(count, site);
  }

  template <TPosition kPosition, class T, uint32_t kCount>
  LocalTensor<T> Alloc(isa::Site site = isa::Here()) {
    return Alloc<T>(kCount, site);
  }

 private:
  int64_t next_ = 0;
};

}  // namespace AscendC
