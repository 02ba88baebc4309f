#include "accuracy/case_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "ops/direct.h"

namespace foothill::accuracy {
namespace {

using Json = nlohmann::json;

constexpr int kMostNesting = 64;

// In small letters, without spaces and underscores.
std::string Plain(std::string_view text) {
  std::string plain;
  for (const char letter : Trimmed(text)) {
    if (letter != '_' && letter != ' ')
      plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return plain;
}

std::optional<aclDataType> DtypeNamed(std::string_view spelling) {
  constexpr std::pair<aclDataType, std::string_view> kSpellings[] = {
      {ACL_FLOAT, " float float32 f32 single "},
      {ACL_FLOAT16, " half float16 f16 "},
      {ACL_BF16, " bfloat16 bfloat "},
      {ACL_DOUBLE, " double float64 f64 "},
      {ACL_INT8, " i8 int8t "},
      {ACL_INT16, " i16 short int16t "},
      {ACL_INT32, " i32 int int32t "},
      {ACL_INT64, " i64 long int64t "},
      {ACL_UINT8, " u8 uint8t "},
      {ACL_BOOL, " boolean "}};
  std::string name = Plain(spelling);
  for (const std::string_view prefix : {"torch.", "numpy.", "np.", "acl", "ge::", "dt"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  for (const auto& [dtype, others] : kSpellings) {
    if (name == NameOf(dtype) || others.find(fmt::format(" {} ", name)) != std::string_view::npos)
      return dtype;
  }
  return std::nullopt;
}

// A value in the file, which may be missing. Messages name it by its case's title and its path.
class Field {
 public:
  // The title is not copied, as it may be long and a list may have many items.
  Field(const Json* json, std::string_view title, std::string path = "")
      : json_(json), title_(title), path_(std::move(path)) {}

  const Json* operator->() const { return json_; }
  bool IsAbsent() const { return json_ == nullptr || json_->is_null(); }

  bool IsNull() const { return json_ != nullptr && json_->is_null(); }

  [[noreturn]] void Refuse(std::string_view wanted) const {
    const std::string found =
        json_ == nullptr ? "missing" : Printable(json_->dump(-1, ' ', true).substr(0, 80));
    throw std::invalid_argument(
        fmt::format("{}{} is {}; it must be {}", title_, path_, found, wanted));
  }

  Field Member(std::string_view key) const {
    if (IsAbsent() || !json_->is_object()) Refuse("an object");
    Field member(nullptr, title_,
                 fmt::format("{}{}{}", path_, path_.ends_with(']') ? "." : ": ", key));
    for (auto each = json_->begin(); each != json_->end(); ++each) {
      if (Plain(each.key()) != Plain(key)) continue;
      if (member.json_ != nullptr)
        throw std::invalid_argument(fmt::format("{}{} is given twice", title_, member.path_));
      member.json_ = &*each;
    }
    return member;
  }

  std::vector<Field> Items(std::string_view wanted) const {
    if (IsAbsent() || !json_->is_array()) Refuse(wanted);
    std::vector<Field> items;
    for (const Json& item : *json_)
      items.emplace_back(&item, title_, fmt::format("{}[{}]", path_, items.size()));
    return items;
  }

  std::string Text() const {
    if (IsAbsent() || json_->is_structured()) Refuse("a string");
    return json_->is_string() ? json_->get<std::string>() : json_->dump();
  }

  // JSON has no infinities, so a string may stand for a number.
  long double Number() const {
    if (IsAbsent() || json_->is_structured()) Refuse("a number");
    if (json_->is_number_unsigned()) return json_->get<uint64_t>();
    if (json_->is_number_integer()) return json_->get<int64_t>();
    if (json_->is_number()) return json_->get<double>();
    const std::string text = Plain(Text());
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    char* end = nullptr;
    const long double number = std::strtold(text.c_str(), &end);
    if (text.empty() || end != text.c_str() + text.size()) Refuse("a number");
    return number;
  }

  aclDataType Dtype() const {
    const std::optional<aclDataType> dtype =
        IsAbsent() || !json_->is_string() ? std::nullopt : DtypeNamed(Text());
    if (!dtype) Refuse("fp32, fp16, bf16, fp64, int8, int16, int32, int64, uint8 or bool");
    return *dtype;
  }

 private:
  const Json* json_;
  std::string_view title_;
  std::string path_;
};

std::vector<int64_t> ShapeOf(const Field& field) {
  std::vector<int64_t> shape;
  long double count = 1;
  for (const Field& item : field.Items("a list of whole numbers")) {
    const long double dim = item.Number();
    if (!(dim >= 0 && dim <= kMostCaseElements) || dim != std::trunc(dim))
      item.Refuse("a whole number from 0 to 2^27");
    shape.push_back(static_cast<int64_t>(dim));
    count *= std::max(dim, 1.0L);
  }
  if (shape.size() > kMaxRank || count > kMostCaseElements)
    field.Refuse("of at most 8 dimensions and 2^27 elements");
  return shape;
}

long double ValueOf(const Field& field, const Parameter& parameter) {
  if (parameter.type == Type::kDtype && !field.IsAbsent() && field->is_string())
    return field.Dtype();
  if (parameter.choices.empty() || (!field.IsAbsent() && field->is_number())) return field.Number();
  const auto found = std::ranges::find(parameter.choices, Plain(field.Text()));
  if (found == parameter.choices.end())
    field.Refuse(fmt::format("{} or {}", parameter.choices.front(), parameter.choices.back()));
  return static_cast<long double>(found - parameter.choices.begin());
}

void RequireRangeFits(const Field& range, const CaseInput& input) {
  if (input.least > input.most) range.Refuse("in rising order");
  if (input.least != input.most && !(std::isnan(input.least) && std::isnan(input.most)) &&
      !std::isfinite(static_cast<double>(input.most / 2 - input.least / 2)))
    range.Refuse("finite, or a single value");
  if (IsFloating(input.dtype)) return;
  for (const long double end : {input.least, input.most}) {
    if (!(std::abs(end) < 0x1p64L) || end != AsInteger(WrappedInteger(end), input.dtype))
      range.Refuse(fmt::format("of values that {} has", NameOf(input.dtype)));
  }
}

CaseInput InputOf(const Field& field, const Parameter& parameter) {
  const Field type = field.Member("type");
  const std::string kind = type.IsAbsent() ? "" : Plain(type.Text());
  if (!kind.empty() &&
      (parameter.IsTensor() ? kind != "tensor" : kind != "scalar" && kind != "attr")) {
    type.Refuse(fmt::format("{}, for {}", parameter.IsTensor() ? "tensor" : "scalar or attr",
                            parameter.name));
  }
  const Field range = field.Member("range_values");
  if (parameter.is_optional && range.IsNull()) return {.is_null = true};
  const std::vector<Field> ends =
      !range.IsAbsent() && range->is_array() ? range.Items("") : std::vector{range};
  if (range.IsAbsent() || ends.empty() || ends.size() > 2) range.Refuse("a pair, or one value");
  CaseInput input{ACL_INT64, {}, ValueOf(ends.front(), parameter), ValueOf(ends.back(), parameter)};
  if (parameter.IsTensor() || parameter.IsScalar()) input.dtype = field.Member("dtype").Dtype();
  if (parameter.type == Type::kFloat) input.dtype = ACL_DOUBLE;
  if (parameter.IsTensor()) input.shape = ShapeOf(field.Member("shape"));
  RequireRangeFits(range, input);
  return input;
}

const Operator& OperatorOf(const Field& field) {
  // Two operators differ only in letter case, so an exact match comes first, and then the later
  // one, which is PyTorch's.
  const std::string given(Trimmed(field.Text()));
  for (const bool exactly : {true, false}) {
    const std::span<const Operator* const> table = direct::Table();
    for (size_t i = table.size(); i-- > 0;) {
      const Operator* op = table[i];
      for (const std::string_view name :
           {op->name, op->name.substr(std::string_view("aclnn").size())}) {
        if (exactly ? given == name : Plain(given) == Plain(name)) return *op;
      }
    }
  }
  field.Refuse("an operator that `foothill info` lists");
}

// By their names if all are the operator's own, and else by their order.
void ReadInputs(const Field& field, Case& described) {
  const Operator& fed = FedBy(*described.op);
  std::vector<size_t> wanted;
  std::string names;
  for (size_t i = 0; i < fed.parameters.size(); ++i) {
    if (!IsGiven(fed, fed.parameters[i])) continue;
    wanted.push_back(i);
    names.append(names.empty() ? "" : ", ").append(fed.parameters[i].name);
  }
  const std::vector<Field> items = field.Items("a list");
  std::vector<size_t> places;
  for (const Field& item : items) {
    const std::string name =
        item.Member("name").IsAbsent() ? "" : Plain(item.Member("name").Text());
    const auto found =
        std::ranges::find(wanted, name, [&](size_t i) { return Plain(fed.parameters[i].name); });
    if (found != wanted.end() && std::ranges::count(places, *found) == 0) places.push_back(*found);
  }
  if (items.size() > wanted.size()) field.Refuse(fmt::format("a list of {}", names));
  if (places.size() != items.size())
    places.assign(wanted.begin(), wanted.begin() + std::ssize(items));
  described.inputs.resize(fed.parameters.size(), {.is_null = true});
  for (size_t i = 0; i < items.size(); ++i)
    described.inputs[places[i]] = InputOf(items[i], fed.parameters[places[i]]);
  for (const size_t i : wanted) {
    const Parameter& parameter = fed.parameters[i];
    if (described.inputs[i].is_null && !parameter.is_optional && parameter.type != Type::kBool)
      field.Refuse(fmt::format("a list of {}; {} is missing", names, fed.parameters[i].name));
  }
}

Case CaseOf(const Json& json, size_t number) {
  Case described{std::to_string(number), ""};
  std::string title = Title(described);
  if (const Field id = Field(&json, title).Member("id"); !id.IsAbsent()) described.id = id.Text();
  title = Title(described);
  if (const Field name = Field(&json, title).Member("name"); !name.IsAbsent())
    described.name = name.Text();
  title = Title(described);
  const Field field(&json, title);
  described.op = &OperatorOf(field.Member("aclnn_name"));
  if (const Field standard = field.Member("standard");
      !standard.IsAbsent() && standard->is_object()) {
    if (const Field ulps = standard.Member("ulps"); !ulps.IsAbsent()) {
      described.ulps = static_cast<double>(ulps.Number());
      if (!(*described.ulps >= 0 && std::isfinite(*described.ulps))) ulps.Refuse("0 or more");
    }
  }
  if (MethodFor(*described.op) != Method::kNone) ReadInputs(field.Member("inputs"), described);
  return described;
}

// This pass keeps nothing. With a callback that keeps values, nlohmann-json searches a whole list
// after each object in it, which takes quadratic time.
void RequireShallow(std::string_view text) {
  const auto discard = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > kMostNesting)
      throw std::invalid_argument("it is nested past the limit of 64 levels");
    return false;
  };
  std::ignore = Json::parse(text, discard);
}

}  // namespace

std::vector<Case> ParseCases(std::string_view text) {
  if (text.size() > kMostCaseFileBytes)
    throw std::invalid_argument("it is past the limit of 64 MiB");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw std::invalid_argument("it is in UTF-16; save it as UTF-8");
  Json json;
  try {
    RequireShallow(text);
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw std::invalid_argument("it is not JSON: " +
                                Printable(reason.substr(reason.find(']') + 2, 300)));
  }
  if (json.is_object()) return {CaseOf(json, 1)};
  if (!json.is_array() || json.empty())
    throw std::invalid_argument("it must be a list of one or more cases");
  std::vector<Case> cases;
  for (const Json& each : json) cases.push_back(CaseOf(each, cases.size() + 1));
  return cases;
}

}  // namespace foothill::accuracy
