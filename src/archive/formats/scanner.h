// Finds the tensors of a model file, going forwards only, so that it can come through a pipe.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "archive/format.h"
#include "foothill/archive.h"

namespace foothill::archive {

// Of a safetensors header or a checkpoint's pickle: enough for some 300,000 tensors.
inline constexpr size_t kMostDescriptionBytes = size_t{32} << 20;
inline constexpr size_t kMostDimensions = 64;
inline constexpr uint64_t kMostFileBytes = uint64_t{1} << 60;

class Window {
 public:
  // Fewer only at the file's end. They last until the next call.
  virtual Bytes Peek(uint64_t offset, size_t size) = 0;

 protected:
  ~Window() = default;
};

inline Bytes Clipped(Bytes bytes, uint64_t offset, size_t size) {
  return offset >= bytes.size() ? Bytes()
                                : bytes.subspan(offset, std::min(size, bytes.size() - offset));
}

inline std::string_view TextOf(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Null if it passes kMostFileBytes.
std::optional<uint64_t> BytesOfShape(const std::vector<uint64_t>& shape, uint64_t element_bytes);

class Scanner {
 public:
  virtual ~Scanner() = default;

  virtual std::string_view format() const = 0;

  // By rising offset; they may overlap, or run past the file's end. One without a dtype is no
  // tensor, and only says how far the scan has come. It never looks before the end of the last that
  // it gave.
  virtual std::optional<Tensor> Next(Window& window) = 0;

  // All the tensors, if the file starts with a list of them.
  virtual std::optional<std::span<const Tensor>> Listed() const { return std::nullopt; }
};

// Throws an Error for a file that starts like one of the formats, but does not follow it.
std::unique_ptr<Scanner> ScannerFor(Window& window);

// For a file whose tensors are all known.
std::unique_ptr<Scanner> ScannerOf(std::string_view format, std::vector<Tensor> tensors);

struct Listing {
  std::string format;
  std::vector<Tensor> tensors;
};

// Gives the tensors that lie wholly within a file of that size. A file that does not follow its
// format is "other". Only what the window throws gets out.
Listing ListTensors(Window& window, uint64_t size);

}  // namespace foothill::archive
