// Archives of plain buffers. What the bytes mean is left to the Python side.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <deque>

#include "archive/manifest.h"
#include "arrays.h"
#include "foothill/archive.h"
#include "module.h"
#include "os/output_file.h"

namespace foothill::python {
namespace {

// Contiguous memory, which its owner can neither free nor resize while this lasts.
class Buffer {
 public:
  Buffer(nb::handle owner, int flags) {
    if (PyObject_GetBuffer(owner.ptr(), &buffer_, flags) != 0) throw nb::python_error();
  }
  ~Buffer() { PyBuffer_Release(&buffer_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void* data() const { return buffer_.buf; }
  size_t size() const { return static_cast<size_t>(buffer_.len); }

 private:
  Py_buffer buffer_{};
};

struct Original {
  explicit Original(const nb::list& owners) {
    for (const nb::handle owner : owners) {
      const Buffer& buffer = buffers.emplace_back(owner, PyBUF_SIMPLE);
      parts.push_back({buffer.data(), buffer.size()});
      size += buffer.size();
    }
  }

  std::deque<Buffer> buffers;
  std::vector<archive::Part> parts;
  size_t size = 0;
};

nb::object CompressToBytes(const nb::list& parts, const std::string& dtype) {
  const Original original(parts);
  const size_t bound = archive::CompressBound(original.size);
  nb::object bytes = Owned(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(bound)));
  char* room = PyBytes_AS_STRING(bytes.ptr());
  const size_t size =
      WithoutGil("", [&] { return archive::CompressParts(original.parts, room, bound, {dtype}); });
  PyObject* shrunk = bytes.release().ptr();
  _PyBytes_Resize(&shrunk, static_cast<Py_ssize_t>(size));
  return Owned(shrunk);
}

std::string PathOf(const nb::bytes& path) {
  std::string text(path.c_str(), path.size());
  if (text.find('\0') != std::string::npos) throw nb::value_error("the path has a null byte");
  return text;
}

struct OpenBase {
  explicit OpenBase(const std::vector<nb::bytes>& chain) {
    std::vector<std::string> paths(chain.size());
    std::ranges::transform(chain, paths.begin(), PathOf);
    base = WithoutGil("", [&] { return archive::Base(paths); });
  }

  static archive::Base Of(const OpenBase* opened) {
    return opened == nullptr ? archive::Base() : opened->base;
  }

  archive::Base base;
};

void RequireWholeFolder(const nb::bytes& path) {
  const std::string folder = PathOf(path);
  WithoutGil("", [&] { archive::Manifest::Of(folder).RequireNothingLost(folder); });
}

void CompressToFile(const nb::list& parts, const nb::bytes& path, const OpenBase* base) {
  const Original original(parts);
  std::string name = PathOf(path);
  if (name == "-") name = "./-";  // Only the command takes it for standard output.
  WithoutGil("", [&] {
    // A file that is replaced passes on its permissions.
    struct stat earlier {};
    stat(name.c_str(), &earlier);
    earlier.st_mtim.tv_nsec = UTIME_OMIT;
    OutputFile file(name, true, earlier);
    archive::CompressParts(original.parts,
                           [&](const void* bytes, size_t size) { file.Write(bytes, size); }, {},
                           {OpenBase::Of(base), std::filesystem::path(name).stem()});
    file.Commit();
  });
}

class OpenArchive {
 public:
  OpenArchive(nb::handle source, bool is_path, const OpenBase* base)
      : memory_(is_path ? nullptr : new Buffer(source, PyBUF_SIMPLE)),
        subject_(is_path ? PathOf(nb::cast<nb::bytes>(source)) : "the archive"),
        reader_(WithoutGil(subject_, [&] {
          return is_path ? archive::Reader(subject_, OpenBase::Of(base))
                         : archive::Reader(memory_->data(), memory_->size());
        })) {}

  uint64_t size() const { return reader_.original_size(); }

  // With the GIL, which keeps other threads out of these functions that are not const.
  nb::tuple Describe() {
    return Translated(subject_, [&] {
      nb::list tensors;
      for (const archive::Tensor& tensor : reader_.tensors())
        tensors.append(
            nb::make_tuple(tensor.name, tensor.dtype, tensor.shape, tensor.offset, tensor.bytes));
      return nb::make_tuple(reader_.format(), tensors);
    });
  }

  void ReadInto(const std::vector<std::pair<uint64_t, nb::object>>& places) const {
    std::deque<Buffer> buffers;
    std::vector<archive::Request> requests;
    for (const auto& [offset, owner] : places) {
      const Buffer& buffer = buffers.emplace_back(owner, PyBUF_WRITABLE);
      requests.push_back({offset, buffer.size(), buffer.data()});
    }
    WithoutGil(subject_, [&] { reader_.ReadInto(requests); });
  }

  void VerifyStructure() const {
    WithoutGil(subject_, [&] { reader_.VerifyStructure(); });
  }

 private:
  std::unique_ptr<Buffer> memory_;
  std::string subject_;
  archive::Reader reader_;
};

}  // namespace

void BindArchives(nb::module_& module) {
  module.def("compress", CompressToBytes);
  nb::class_<OpenBase>(module, "Base").def(nb::init<const std::vector<nb::bytes>&>());
  module.def("compress_to_file", CompressToFile, nb::arg("parts"), nb::arg("path"),
             nb::arg("base") = nb::none());
  module.def("require_whole_folder", RequireWholeFolder);
  nb::class_<OpenArchive>(module, "Archive")
      .def(nb::init<nb::handle, bool, const OpenBase*>(), nb::arg("source").none(),
           nb::arg("is_path"), nb::arg("base") = nb::none())
      .def_prop_ro("size", &OpenArchive::size)
      .def("describe", &OpenArchive::Describe)
      .def("read_into", &OpenArchive::ReadInto)
      .def("verify_structure", &OpenArchive::VerifyStructure);
}

}  // namespace foothill::python
