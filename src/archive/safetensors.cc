#include "archive/safetensors.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/dtype.h"
#include "base/error.h"
#include "base/text.h"

namespace foothill {
namespace {

using Json = nlohmann::json;

aclDataType DtypeNamed(const std::string& name) {
  if (name == "F32") return ACL_FLOAT;
  if (name == "F16") return ACL_FLOAT16;
  return name == "BF16" ? ACL_BF16 : ACL_DT_UNDEFINED;
}

std::vector<uint64_t> Numbers(const Json& entry, const char* field, const std::string& name) {
  const auto list = entry.find(field);
  if (list == entry.end() || !list->is_array() ||
      !std::all_of(list->begin(), list->end(),
                   [](const Json& item) { return item.is_number_unsigned(); })) {
    FailDamaged("tensor {} needs a list of whole numbers as its {}", Quoted(name), field);
  }
  return list->get<std::vector<uint64_t>>();
}

bool ShapeFills(const std::vector<uint64_t>& shape, aclDataType dtype, uint64_t bytes) {
  if (std::ranges::count(shape, 0) != 0) return bytes == 0;
  auto needed = static_cast<uint64_t>(SizeOf(dtype));
  for (const uint64_t dim : shape) {
    if (__builtin_mul_overflow(needed, dim, &needed)) return false;
  }
  return needed == bytes;
}

StoredTensor ReadEntry(const std::string& name, const Json& entry, std::span<const uint8_t> data) {
  const auto dtype_name = entry.find("dtype");
  if (dtype_name == entry.end() || !dtype_name->is_string())
    FailDamaged("tensor {} has no dtype", Quoted(name));
  const std::vector<uint64_t> offsets = Numbers(entry, "data_offsets", name);
  if (offsets.size() != 2 || offsets[0] > offsets[1] || offsets[1] > data.size()) {
    FailDamaged("tensor {} lies outside the file's {} bytes of data; is the file cut short?",
                Quoted(name), data.size());
  }
  StoredTensor tensor{name, DtypeNamed(dtype_name->get<std::string>()),
                      data.subspan(offsets[0], offsets[1] - offsets[0])};
  const std::vector<uint64_t> shape = Numbers(entry, "shape", name);
  if (tensor.dtype != ACL_DT_UNDEFINED && !ShapeFills(shape, tensor.dtype, tensor.bytes.size())) {
    FailDamaged("the shape of tensor {} does not match its {} bytes", Quoted(name),
                tensor.bytes.size());
  }
  return tensor;
}

}  // namespace

std::vector<StoredTensor> ParseSafetensors(std::span<const uint8_t> file) {
  if (file.size() < sizeof(uint64_t))
    FailDamaged("not a safetensors file: it has only {} bytes", file.size());
  const auto header_bytes = LoadAs<uint64_t>(file.data());
  file = file.subspan(sizeof header_bytes);
  if (header_bytes > std::min<uint64_t>(file.size(), kMaxSafetensorsHeaderBytes)) {
    FailDamaged("not a safetensors file: it claims a header of {} bytes", header_bytes);
  }
  // The parser does not recurse, so the header's size is the only limit on its nesting.
  const Json header = Json::parse(file.data(), file.data() + header_bytes, nullptr, false);
  if (!header.is_object()) FailDamaged("not a safetensors file: its header is not a JSON object");

  std::vector<StoredTensor> tensors;
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    if (entry.key() != "__metadata__")
      tensors.push_back(ReadEntry(entry.key(), *entry, file.subspan(header_bytes)));
  }
  std::ranges::sort(tensors, {}, [](const StoredTensor& tensor) { return tensor.bytes.data(); });
  return tensors;
}

}  // namespace foothill
