// PyTorch's tensors, through its Python interface and DLPack alone, so that any version will do.
#pragma once

#include <functional>

#include "arrays.h"
#include "engines/cuda/host/driver.h"

namespace foothill::python {

class Torch {
 public:
  // It never imports PyTorch itself.
  static const Torch* IfImported();

  nb::handle tensor_type() const { return tensor_type_; }

  // Null for a tensor that autograd follows, or that is more than its memory.
  std::optional<Array> Borrow(nb::handle tensor, const Parameter& parameter) const;
  nb::object Allocate(TensorView& view, std::optional<int> gpu) const;

  // Calls `body` with that GPU's current stream. The thread's current GPU is then what it was.
  void OnCurrentStream(int gpu, const std::function<void(gpu::StreamId)>& body) const;

  // Lets autograd notice that a tensor that it saved has been overwritten.
  void NoteWritten(nb::handle tensor) const { increment_version_(nb::make_tuple(tensor)); }

 private:
  explicit Torch(nb::handle module);

  // Whether a tracer or a mode has to see this thread's calls.
  bool IsObserved() const;
  bool LacksMemory(nb::handle tensor, const TensorView& view) const;
  nb::object EmptyOnCpu(const TensorView& view) const;
  nb::object Adopted(TensorView& view) const;
  bool IsPlain(nb::handle tensor) const;
  std::optional<Array> View(nb::handle tensor, std::string_view name) const;

  nb::object module_;
  nb::object tensor_type_;
  nb::object parameter_type_;
  nb::object is_grad_enabled_;
  nb::object is_neg_;
  nb::object storage_offset_;
  nb::object has_function_mode_;
  nb::object is_tracing_;
  nb::object count_modes_;
  nb::object increment_version_;
  nb::object forward_ad_;
  nb::object to_capsule_;
  mutable nb::object empty_on_cpu_;
  mutable std::array<nb::object, ACL_BF16 + 1> dtypes_;  // by their numbers in aclDataType
  nb::object requires_grad_ = Owned(PyUnicode_InternFromString("requires_grad"));
  nb::object current_level_ = Owned(PyUnicode_InternFromString("_current_level"));
  const DLPackExchangeAPI* exchange_ = nullptr;  // only in newer versions
};

}  // namespace foothill::python
