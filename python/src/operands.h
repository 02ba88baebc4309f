// From the objects of a Python call to Arguments.
#pragma once

#include "arrays.h"
#include "plan/arguments.h"

namespace foothill::python {

class Operands {
 public:
  explicit Operands(const Operator& op) : arguments_(op) {}

  // Takes one object for each parameter. An output that is None stays unshaped. Returns false if
  // only PyTorch's dispatcher can deal with one of the tensors.
  bool Read(std::span<PyObject* const> objects);

  // Makes the array for the unshaped output at that position, once it has been inferred. Returns
  // None if only PyTorch's dispatcher can.
  nb::object AllocateOutput(size_t position);

  // Lets autograd notice that tensors which it saved have been overwritten.
  void NoteWritten() const;

  Arguments& arguments() { return arguments_; }
  const Arguments& arguments() const { return arguments_; }
  std::optional<int> gpu() const { return gpu_; }

 private:
  bool ReadTensor(nb::handle object, const Parameter& parameter);
  bool ReadList(nb::handle object, const Parameter& parameter);
  void Keep(nb::handle object, Array& array, const Parameter& parameter);
  void NoteDevice(const Array& array, const Parameter& parameter);

  Arguments arguments_;
  SmallVector<nb::object, 4> keepers_;
  SmallVector<PyObject*, 2> written_tensors_;
  std::optional<Framework> framework_;  // of the first array, which the results have too
  std::optional<int> gpu_;
  const Parameter* on_cpu_ = nullptr;
};

}  // namespace foothill::python
