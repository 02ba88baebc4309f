#include "module.h"

#include <system_error>

#include "base/error.h"
#include "foothill/info.h"

namespace foothill::python {

namespace nb = nanobind;

void RaiseCurrentException(std::string_view subject) noexcept {
  // A path in a message need not be UTF-8.
  const auto message = [&](const std::exception& error) {
    return PyUnicode_FromFormat("%s%s%s", subject.empty() ? "" : subject.data(),
                                subject.empty() ? "" : ": ", error.what());
  };
  const auto raise = [](PyObject* type, PyObject* value) {
    if (value != nullptr) PyErr_SetObject(type, value);
    Py_XDECREF(value);
  };
  try {
    std::rethrow_exception(std::current_exception());
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const DtypeError& error) {
    raise(PyExc_TypeError, message(error));
  } catch (const std::system_error& error) {
    raise(PyExc_OSError, Py_BuildValue("(iN)", error.code().value(), message(error)));
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    raise(PyExc_ValueError, message(error));
  }
}

}  // namespace foothill::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's own signature
  namespace python = foothill::python;
  module.attr("version") = foothill::GetInfo().version.c_str();
  python::BindOperators(module);
  python::BindArchives(module);
  python::BindAscendC(module);
}
