// A list of tensors in GM, in 64-bit words: the byte offset of the data pointers; for each tensor,
// its rank (low half) and index (high half), and then its shape; last, the pointers.
#pragma once

#include "ascendc/kernel_operator.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  // GetDesc writes the shape here.
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }

  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  T* GetDataPtr() const { return data_; }

  uint64_t GetShape(uint32_t axis, isa::Site site = isa::Here()) const {
    if (axis >= rank_) isa::Refuse({"GetShape", site}, "the tensor has no such axis");
    return shape_[axis];
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;

  // The list says its own length.
  // NOLINTNEXTLINE(google-explicit-constructor)
  ListTensorDesc(const void* list, uint32_t /*bytes*/ = 0, uint32_t /*tensors*/ = 0) { Init(list); }
  void Init(const void* list, uint32_t /*bytes*/ = 0, uint32_t /*tensors*/ = 0) {
    words_.SetGlobalBuffer(static_cast<const uint64_t*>(list));
  }

  uint32_t GetSize(isa::Site site = isa::Here()) const {
    return static_cast<uint32_t>((Word(0, site) / 8 - 1) / WordsEach(site));
  }

  template <class T>
  T* GetDataPtr(uint32_t index, isa::Site site = isa::Here()) const {
    if (index >= GetSize(site))
      isa::Refuse({"ListTensorDesc", site}, "the list has no such tensor");
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<T*>(Word(Word(0, site) / 8 + index, site));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index, isa::Site site = isa::Here()) const {
    tensor.data_ = GetDataPtr<T>(index, site);
    const uint64_t first = 1 + index * WordsEach(site);
    tensor.rank_ = static_cast<uint32_t>(Word(first, site));
    tensor.index_ = static_cast<uint32_t>(Word(first, site) >> 32);
    if (tensor.rank_ > ShapeInfo::kMaxDims || (tensor.rank_ > 0 && tensor.shape_ == nullptr)) {
      isa::Refuse({"GetDesc", site},
                  "the rank must be at most 8, and SetShapeAddr must come first");
    }
    for (uint32_t i = 0; i < tensor.rank_; ++i) tensor.shape_[i] = Word(first + 1 + i, site);
  }

 private:
  uint64_t Word(uint64_t index, isa::Site site) const {
    uint64_t word = 0;
    isa::LoadDescriptor({"ListTensorDesc", site}, words_.GetPhyAddr(index), sizeof word, &word);
    return word;
  }

  // All tensors have the first one's rank, and a scalar still has one word of shape.
  uint64_t WordsEach(isa::Site site) const {
    const auto rank = static_cast<uint32_t>(Word(1, site));
    return uint64_t{1} + (rank == 0 ? 1 : rank);
  }

  GlobalTensor<const uint64_t> words_;
};

}  // namespace AscendC
