#include "compress/inspect.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "compress/open_reader.h"
#include "compress/progress.h"
#include "compress/tree.h"

namespace foothill::files {
namespace {

constexpr int kPictureWidth = 16;

std::string Percent(uint64_t part, uint64_t whole) {
  return whole == 0 ? "-"
                    : fmt::format("{:.1f}%",
                                  100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

// The exponents up to the greatest, which it names.
std::string ExponentPicture(const std::map<int, uint64_t>& exponents) {
  constexpr const char* kLevels[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (exponents.empty()) return "";
  uint64_t most = 1;
  for (const auto& [exponent, count] : exponents) most = std::max(most, count);
  const int greatest = exponents.rbegin()->first;
  std::string picture;
  for (int exponent = greatest - kPictureWidth + 1; exponent <= greatest; ++exponent) {
    picture += kLevels[exponents.contains(exponent) ? 1 + 7 * exponents.at(exponent) / most : 0];
  }
  return fmt::format("{} 2^{}", picture, greatest);
}

std::string ShapeOf(const archive::Tensor& tensor) {
  return fmt::format("[{}]", fmt::join(tensor.shape, ","));
}

void PrintTable(const std::filesystem::path& path, archive::Reader& reader) {
  fmt::print("{}: {}, {}; {} stored as {} ({})\n", NameForMessages(path), reader.format(),
             Counted(std::ssize(reader.tensors()), "tensor"), SizeText(reader.original_size()),
             SizeText(reader.archive_size()),
             Percent(reader.archive_size(), reader.original_size()));
  if (reader.tensors().empty()) return;
  std::vector<std::array<std::string, 7>> rows = {
      {"tensor", "dtype", "shape", "size", "stored", "mode", "exponents"}};
  for (const archive::Tensor& tensor : reader.tensors()) {
    const archive::TensorReport report = reader.Examine(tensor);
    rows.push_back({Printable(tensor.name), Printable(tensor.dtype), ShapeOf(tensor),
                    SizeText(tensor.bytes), Percent(report.stored_bytes, tensor.bytes), report.mode,
                    ExponentPicture(report.exponents)});
  }
  std::array<size_t, 6> widths{};
  for (const auto& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::min<size_t>(std::max(widths[i], row[i].size()), 80);
  }
  for (const auto& row : rows) {
    const std::string line = fmt::format(
        "{:<{}}  {:<{}}  {:<{}}  {:>{}}  {:>{}}  {:<{}}  {}", row[0], widths[0], row[1], widths[1],
        row[2], widths[2], row[3], widths[3], row[4], widths[4], row[5], widths[5], row[6]);
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

nlohmann::ordered_json JsonOf(const std::filesystem::path& path, archive::Reader& reader) {
  auto tensors = nlohmann::ordered_json::array();
  for (const archive::Tensor& tensor : reader.tensors()) {
    const archive::TensorReport report = reader.Examine(tensor);
    auto exponents = nlohmann::ordered_json::object();
    for (const auto& [exponent, count] : report.exponents)
      exponents[std::to_string(exponent)] = count;
    tensors.push_back({{"name", tensor.name},
                       {"dtype", tensor.dtype},
                       {"shape", tensor.shape},
                       {"offset", tensor.offset},
                       {"bytes", tensor.bytes},
                       {"stored_bytes", report.stored_bytes},
                       {"mode", report.mode},
                       {"exponents", std::move(exponents)}});
  }
  return {{"path", path.native()},
          {"format", reader.format()},
          {"original_bytes", reader.original_size()},
          {"archive_bytes", reader.archive_size()},
          {"tensors", std::move(tensors)}};
}

// Each tensor gets one line, for grep.
void PrintJson(const nlohmann::ordered_json& json) {
  const auto lines = [&](bool only_ascii) {
    return Split(json.dump(0, ' ', only_ascii, nlohmann::json::error_handler_t::replace), '\n');
  };
  std::vector<std::string> spread = lines(false);
  // The library escapes the rarer control characters only when it is held to ASCII.
  if (std::ranges::any_of(spread, [](const std::string& line) { return Printable(line) != line; }))
    spread = lines(true);
  std::string text;
  for (const std::string& line : spread) {
    if (line.starts_with(R"("name":)")) text.insert(text.size() - 1, "\n  ");
    text += line.ends_with(',') ? line + ' ' : line;
  }
  fmt::print("{}\n", text);
}

}  // namespace

void Inspect(const std::string& input, bool as_json, const std::vector<std::string>& bases) {
  const archive::Base base(bases);
  const Tree tree(Tidied(input));
  tree.inputs.RefuseAsOutput("-");
  auto objects = nlohmann::ordered_json::array();
  int64_t archives = 0;
  for (const std::filesystem::path& file : tree.files) {
    if (tree.is_folder && file.extension() != kSuffix) continue;
    Concerning(tree.PathOf(file), [&] {
      archive::Reader reader = OpenReader(tree.PathOf(file), base);
      as_json ? objects.push_back(JsonOf(tree.PathOf(file), reader))
              : PrintTable(tree.PathOf(file), reader);
    });
    ++archives;
  }
  if (archives == 0) throw std::runtime_error(Quoted(input) + " has no .fh archives");
  if (as_json) PrintJson(tree.is_folder ? objects : objects[0]);
}

}  // namespace foothill::files
