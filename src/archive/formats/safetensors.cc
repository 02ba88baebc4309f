#include "archive/formats/safetensors.h"

#include <nlohmann/json.hpp>

#include "archive/formats/dtypes.h"
#include "archive/input.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"

namespace foothill::archive {
namespace {

using Json = nlohmann::json;

// Takes the header's values as they come, since a tree of them would need ten times its size.
class HeaderReader final : public Json::json_sax_t {
 public:
  explicit HeaderReader(uint64_t data_offset) : data_offset_(data_offset) {}

  std::vector<Tensor> tensors;

  bool key(std::string& text) override {
    if (depth_ == 1) entry_ = {.name = text};
    if (depth_ == 2) field_ = text;
    return true;
  }

  bool string(std::string& text) override {
    if (depth_ == 2 && field_ == "dtype") entry_.dtype = std::move(text);
    return OtherValue();
  }

  bool number_unsigned(uint64_t number) override {
    if (depth_ != 3 || List() == nullptr || !*List()) return OtherValue();
    if ((*List())->size() == kMostDimensions)
      FailDamaged("tensor {} has more than {} numbers as its {}", Quoted(entry_.name),
                  kMostDimensions, field_);
    (*List())->push_back(number);
    return true;
  }

  bool start_object(size_t /*size*/) override {
    if (depth_ > 1) OtherValue();
    return ++depth_ > 0;
  }

  bool start_array(size_t /*size*/) override {
    if (!OtherValue()) return false;
    if (depth_ == 2 && List() != nullptr) List()->emplace();
    return ++depth_ > 0;
  }

  bool end_object() override {
    if (--depth_ == 1) AddEntry();
    return true;
  }

  bool end_array() override { return --depth_ >= 0; }
  bool null() override { return OtherValue(); }
  bool boolean(bool /*value*/) override { return OtherValue(); }
  bool number_integer(int64_t /*value*/) override { return OtherValue(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return OtherValue(); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  using Numbers = std::optional<std::vector<uint64_t>>;

  struct Entry {
    std::string name;
    std::string dtype{};
    Numbers shape{};
    Numbers offsets{};
  };

  bool IsMetadata() const { return entry_.name == "__metadata__"; }

  Numbers* List() {
    return IsMetadata()               ? nullptr
           : field_ == "shape"        ? &entry_.shape
           : field_ == "data_offsets" ? &entry_.offsets
                                      : nullptr;
  }

  // Anything but an entry's object, or a whole number in one of its two lists.
  bool OtherValue() {
    if (depth_ == 1) AddEntry();
    if (depth_ > 2 && List() != nullptr) List()->reset();
    return depth_ > 0;
  }

  void AddEntry() {
    if (IsMetadata()) return;
    const auto name = [&] { return Quoted(entry_.name.substr(0, 200)); };
    if (entry_.dtype.empty()) FailDamaged("tensor {} has no dtype", name());
    if (!entry_.shape || !entry_.offsets)
      FailDamaged("tensor {} needs lists of whole numbers as its shape and data_offsets", name());
    const std::vector<uint64_t>& offsets = *entry_.offsets;
    if (offsets.size() != 2 || offsets[0] > offsets[1] || offsets[1] > kMostFileBytes)
      FailDamaged("tensor {} has impossible data_offsets", name());
    const uint64_t bytes = offsets[1] - offsets[0];
    const FileDtype* dtype = FindDtype(&FileDtype::in_safetensors, entry_.dtype);
    if (dtype != nullptr && BytesOfShape(*entry_.shape, dtype->bytes) != bytes)
      FailDamaged("the shape of tensor {} does not match its {} bytes", name(), bytes);
    tensors.push_back({std::move(entry_.name),
                       dtype != nullptr ? std::string(dtype->name) : entry_.dtype, *entry_.shape,
                       data_offset_ + offsets[0], bytes});
  }

  const uint64_t data_offset_;
  int64_t depth_ = 0;
  Entry entry_;
  std::string field_;
};

}  // namespace

bool StartsLikeSafetensors(Window& window) {
  const Bytes start = window.Peek(0, 9);
  if (start.size() < 9) return false;
  const auto size = LoadAs<uint64_t>(start.data());
  if (size > UINT32_MAX) return false;
  constexpr std::string_view kJsonSpace = " \t\n\r";
  if (kJsonSpace.find(TextOf(start)[8]) == std::string_view::npos) return start[8] == '{';
  const std::string_view text = TextOf(window.Peek(8, std::min(size, kMostDescriptionBytes)));
  const size_t first = text.find_first_not_of(kJsonSpace);
  return first != std::string_view::npos && text[first] == '{';
}

std::vector<Tensor> ReadSafetensorsHeader(Window& window) {
  const Bytes start = window.Peek(0, sizeof(uint64_t));
  if (start.size() < sizeof(uint64_t))
    FailDamaged("not a safetensors file: it has only {} bytes", start.size());
  const auto size = LoadAs<uint64_t>(start.data());
  const Bytes text = size <= kMostDescriptionBytes ? window.Peek(sizeof size, size) : Bytes();
  if (text.size() != size) {
    FailDamaged(
        "not a safetensors file: it claims a header of {} bytes, which is past its end or the "
        "limit of {} MiB",
        size, kMostDescriptionBytes >> 20);
  }
  HeaderReader reader(sizeof size + size);
  // The parser does not recurse, so the header's size is the only limit on its nesting.
  if (!Json::sax_parse(text.data(), text.data() + size, &reader))
    FailDamaged("not a safetensors file: its header is not a JSON object");
  std::ranges::stable_sort(reader.tensors, {}, [](const Tensor& tensor) {
    return std::pair(tensor.offset, tensor.bytes);
  });
  return std::move(reader.tensors);
}

std::vector<Tensor> ParseSafetensors(Bytes file) {
  Input input(file);
  std::vector<Tensor> tensors = ReadSafetensorsHeader(input);
  for (const Tensor& tensor : tensors) {
    if (tensor.offset + tensor.bytes > file.size()) {
      FailDamaged("tensor {} lies outside the file's {} bytes; is the file cut short?",
                  Quoted(tensor.name), file.size());
    }
  }
  return tensors;
}

}  // namespace foothill::archive
