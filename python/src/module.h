#pragma once

#include <nanobind/nanobind.h>

namespace foothill::python {

void BindOperators(nanobind::module_& module);
void BindArchives(nanobind::module_& module);

// Call within a catch block. Sets the Python exception that stands for it, with `subject` before
// its message.
void RaiseCurrentException(std::string_view subject) noexcept;

}  // namespace foothill::python
