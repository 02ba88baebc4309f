#pragma once

#include <nanobind/nanobind.h>

#include <string>

namespace foothill::python {

void BindOperators(nanobind::module_& module);
void BindArchives(nanobind::module_& module);
void BindAscendC(nanobind::module_& module);

// Call within a catch block. Sets the Python exception that stands for it, with `subject` before
// its message.
void RaiseCurrentException(std::string_view subject) noexcept;

template <class Body>
auto Translated(const std::string& subject, const Body& body) {
  try {
    return body();
  } catch (...) {
    RaiseCurrentException(subject);
    throw nanobind::python_error();
  }
}

template <class Body>
auto WithoutGil(const std::string& subject, const Body& body) {
  return Translated(subject, [&] {
    const nanobind::gil_scoped_release released;
    return body();
  });
}

}  // namespace foothill::python
