#include "archive/formats/npy.h"

#include <charconv>

#include "archive/formats/dtypes.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"

namespace foothill::archive {
namespace {

// The header is a Python dict. This gives what follows a key's colon.
std::string_view ValueOf(std::string_view dict, std::string_view key) {
  for (const char quote : {'\'', '"'}) {
    const size_t colon = dict.find(':', dict.rfind(quote + std::string(key) + quote));
    if (colon != std::string_view::npos) return Trimmed(dict.substr(colon + 1));
  }
  FailDamaged("its .npy header has no {}", key);
}

std::vector<uint64_t> ShapeIn(std::string_view tuple) {
  std::vector<uint64_t> shape;
  if (!tuple.starts_with('(')) FailDamaged("its .npy header has no tuple as its shape");
  while (true) {
    tuple.remove_prefix(std::min(tuple.find_first_not_of("(, L\t\n\r"), tuple.size()));
    if (tuple.starts_with(')')) return shape;
    const auto [end, error] =
        std::from_chars(tuple.data(), tuple.data() + tuple.size(), shape.emplace_back());
    if (error != std::errc() || shape.size() > kMostDimensions)
      FailDamaged("its .npy header has an impossible shape");
    tuple.remove_prefix(static_cast<size_t>(end - tuple.data()));
  }
}

}  // namespace

bool StartsLikeNpy(Window& window) { return TextOf(window.Peek(0, 6)) == "\x93NUMPY"; }

Tensor ReadNpyHeader(Window& window) {
  const Bytes start = window.Peek(0, 12);
  if (start.size() < 12) FailDamaged("its .npy header is cut short");
  const size_t first = start[6] == 1 ? 10 : 12;
  const size_t size = start[6] == 1 ? LoadAs<uint16_t>(&start[8]) : LoadAs<uint32_t>(&start[8]);
  const std::string_view dict = TextOf(window.Peek(first, std::min(size, kMostDescriptionBytes)));
  if (dict.size() != size) FailDamaged("its .npy header is cut short");
  const std::string_view descr = ValueOf(dict, "descr");
  const bool is_little = descr.size() > 2 && (descr[1] == '<' || descr[1] == '|');
  const FileDtype* dtype =
      is_little ? FindDtype(&FileDtype::in_numpy, descr.substr(2, descr.find(descr[0], 2) - 2))
                : nullptr;
  if (dtype == nullptr) return {};
  const std::vector<uint64_t> shape = ShapeIn(ValueOf(dict, "shape"));
  const std::optional<uint64_t> bytes = BytesOfShape(shape, dtype->bytes);
  if (!bytes) FailDamaged("its .npy header has an impossible shape");
  return {"array", std::string(dtype->name), shape, first + size, *bytes};
}

}  // namespace foothill::archive
