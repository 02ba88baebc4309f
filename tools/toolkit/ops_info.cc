#include "toolkit/ops_info.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "opbuild/instances.h"

namespace foothill::toolkit {
namespace {

// The first name of each is the one that is written.
constexpr std::pair<ge::DataType, std::string_view> kDtypeNames[] = {
    {ge::DT_FLOAT, "float32"},   {ge::DT_FLOAT, "float"},         {ge::DT_FLOAT, "fp32"},
    {ge::DT_FLOAT16, "float16"}, {ge::DT_FLOAT16, "fp16"},        {ge::DT_FLOAT16, "half"},
    {ge::DT_BF16, "bfloat16"},   {ge::DT_BF16, "bf16"},           {ge::DT_DOUBLE, "double"},
    {ge::DT_DOUBLE, "float64"},  {ge::DT_INT8, "int8"},           {ge::DT_INT16, "int16"},
    {ge::DT_INT32, "int32"},     {ge::DT_INT64, "int64"},         {ge::DT_UINT8, "uint8"},
    {ge::DT_UINT16, "uint16"},   {ge::DT_UINT32, "uint32"},       {ge::DT_UINT64, "uint64"},
    {ge::DT_BOOL, "bool"},       {ge::DT_COMPLEX64, "complex64"}, {ge::DT_COMPLEX128, "complex128"},
};

constexpr std::pair<ge::Format, std::string_view> kFormatNames[] = {
    {ge::FORMAT_ND, "ND"},
    {ge::FORMAT_NCHW, "NCHW"},
    {ge::FORMAT_NHWC, "NHWC"},
    {ge::FORMAT_HWCN, "HWCN"},
    {ge::FORMAT_NCDHW, "NCDHW"},
    {ge::FORMAT_NDHWC, "NDHWC"},
    {ge::FORMAT_NC, "NC"},
    {ge::FORMAT_NCL, "NCL"},
    {ge::FORMAT_NC1HWC0, "NC1HWC0"},
    {ge::FORMAT_FRACTAL_Z, "FRACTAL_Z"},
    {ge::FORMAT_FRACTAL_NZ, "FRACTAL_NZ"},
};

template <class Value, size_t kCount>
std::string_view NameIn(const std::pair<Value, std::string_view> (&table)[kCount], Value value) {
  for (const auto& [each, name] : table) {
    if (each == value) return name;
  }
  return "undefined";
}

template <class Value, size_t kCount>
std::optional<Value> ValueIn(const std::pair<Value, std::string_view> (&table)[kCount],
                             std::string_view name) {
  for (const auto& [value, each] : table) {
    if (EqualIgnoringCase(each, name)) return value;
  }
  return std::nullopt;
}

const char* NameOfOption(ops::Option option) {
  return option == ops::DYNAMIC ? "dynamic" : option == ops::REQUIRED ? "required" : "optional";
}

std::string LinesOf(std::string_view side, const std::deque<ops::OpParamDef>& parameters) {
  std::string text;
  for (int index = 0; const ops::OpParamDef& parameter : parameters) {
    std::vector<std::string_view> dtypes;
    std::vector<std::string_view> formats;
    for (const ge::DataType dtype : parameter.dtypes) {
      formats.push_back(PlainNameOf(parameter.FormatIn(dtypes.size())));
      dtypes.push_back(PlainNameOf(dtype));
    }
    text += fmt::format(
        "{0}.name={1}\n{0}.dtype={2}\n{0}.format={3}\n{0}.shape=all\n{0}.paramType={4}\n",
        fmt::format("{}{}", side, index++), parameter.name.c_str(), fmt::join(dtypes, ","),
        fmt::join(formats, ","), NameOfOption(parameter.option));
  }
  return text;
}

// The defaults are left out: a call takes them from the definition itself.
std::string LinesOf(const std::deque<ops::OpAttrDef>& attributes) {
  constexpr const char* kTypes[] = {"",    "int",     "float",     "bool",
                                    "str", "listInt", "listFloat", "listBool"};
  std::vector<std::string_view> names;
  std::string text;
  for (const ops::OpAttrDef& attribute : attributes) {
    names.emplace_back(attribute.name.c_str());
    text += fmt::format("attr_{0}.type={1}\nattr_{0}.value=all\nattr_{0}.paramType={2}\n",
                        names.back(), kTypes[static_cast<size_t>(attribute.default_value.kind())],
                        NameOfOption(attribute.option));
  }
  return names.empty() ? "" : fmt::format("attr.list={}\n{}", fmt::join(names, ","), text);
}

}  // namespace

std::string_view PlainNameOf(ge::DataType dtype) { return NameIn(kDtypeNames, dtype); }
std::string_view PlainNameOf(ge::Format format) { return NameIn(kFormatNames, format); }
std::optional<ge::DataType> DtypeNamed(std::string_view name) { return ValueIn(kDtypeNames, name); }
std::optional<ge::Format> FormatNamed(std::string_view name) { return ValueIn(kFormatNames, name); }

std::string SectionOf(const opbuild::DefinedOperator& op, const std::string& stem) {
  return fmt::format(
      "[{}]\n{}{}{}dynamicShapeSupport.flag=true\nopFile.value={}\nopInterface.value={}\n", op.type,
      LinesOf("input", op.definition.inputs), LinesOf("output", op.definition.outputs),
      LinesOf(op.definition.attributes), stem, EntryNameOf(op));
}

}  // namespace foothill::toolkit
