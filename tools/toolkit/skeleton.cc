#include "toolkit/skeleton.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "cc/tokens.h"
#include "toolkit/json_file.h"
#include "toolkit/ops_info.h"
#include "toolkit/programs.h"

namespace foothill::toolkit {
namespace {

[[noreturn]] void RefuseValue(std::string_view key, std::string_view value,
                              std::string_view wanted) {
  throw std::runtime_error(fmt::format("{} is {}; it must be {}", key, Quoted(value), wanted));
}

std::string IdentifierAt(const Json& object, const char* key) {
  std::string name(Trimmed(object.at(key).get<std::string>()));
  if (!opbuild::IsIdentifier(name)) RefuseValue(key, name, "of letters, digits and underscores");
  return name;
}

const char* OptionOf(const Json& parameter) {
  const std::string given = parameter.value("param_type", "required");
  for (const char* option : {"REQUIRED", "OPTIONAL", "DYNAMIC"}) {
    if (EqualIgnoringCase(given, option)) return option;
  }
  RefuseValue("param_type", given, "required, optional or dynamic");
}

// An item may itself list several, between commas.
Words ItemsOf(const Json& list) {
  Words items;
  for (const Json& each : AsList(list)) {
    for (const std::string& item : Split(each.get<std::string>(), ','))
      items.emplace_back(Trimmed(item));
  }
  return items;
}

std::string TensorLine(std::string_view side, const Json& tensor) {
  Words dtypes;
  for (const std::string& name : ItemsOf(tensor.at("type"))) {
    const std::optional<ge::DataType> dtype =
        DtypeNamed(name.starts_with("DT_") ? name.substr(3) : name);
    if (!dtype) RefuseValue("type", name, "a dtype such as float16, float, bfloat16 or int32");
    dtypes.push_back(fmt::format("ge::{}", isa::FactsOfDtype(*dtype).name));
  }
  Words formats;
  for (const std::string& name : ItemsOf(tensor.value("format", Json("ND")))) {
    const std::optional<ge::Format> format = FormatNamed(name);
    if (!format) RefuseValue("format", name, "a format such as ND or NCHW");
    formats.push_back(fmt::format("ge::FORMAT_{}", PlainNameOf(*format)));
  }
  return fmt::format(
      "    this->{}(\"{}\")\n        .ParamType({})\n        .DataType({{{}}})\n        "
      ".Format({{{}}});\n",
      side, IdentifierAt(tensor, "name"), OptionOf(tensor), fmt::join(dtypes, ", "),
      fmt::join(formats, ", "));
}

// A number may be given as text, and a list as text in brackets.
std::string DefaultOf(const Json& attribute, std::string_view setter) {
  const Json given = attribute.value("default_value", Json());
  if (given.is_null() || (given.is_string() && given.get<std::string>().empty())) return "";
  std::string text = given.is_string() ? given.get<std::string>() : given.dump();
  if (setter == "String") return JsonString(text);
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  if (text == "none" || text == "null") return "";
  if (text.find_first_not_of("0123456789+-., []truefals") != std::string::npos)
    RefuseValue("default_value", text, "a number, true, false or a list of those");
  std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
  return setter.starts_with("List") ? '{' + text + '}' : text;
}

std::string AttributeLine(const Json& attribute) {
  const std::string type = attribute.at("type");
  std::string plain = EqualIgnoringCase(type, "str") ? "String" : Replaced(type, "_", "");
  if (plain.ends_with("32") || plain.ends_with("64")) plain.resize(plain.size() - 2);
  for (const char* setter :
       {"Int", "Float", "Bool", "String", "ListInt", "ListFloat", "ListBool"}) {
    if (!EqualIgnoringCase(plain, setter)) continue;
    return fmt::format("    this->Attr(\"{}\").AttrType({}).{}({});\n",
                       IdentifierAt(attribute, "name"), OptionOf(attribute), setter,
                       DefaultOf(attribute, setter));
  }
  RefuseValue("an attribute's type", type,
              "int, float, bool, string, list_int, list_float or list_bool");
}

constexpr std::string_view kTilingHeader = R"(#include "register/tilingdata_base.h"

namespace optiling {{

BEGIN_TILING_DATA_DEF({0}TilingData)
TILING_DATA_FIELD_DEF(uint32_t, size);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS({0}, {0}TilingData)

}}  // namespace optiling
)";

constexpr std::string_view kHostSource = R"(#include "{1}_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {{

static ge::graphStatus TilingFunc(gert::TilingContext* context) {{
  {0}TilingData tiling;
  tiling.set_size(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(1);
}}

}}  // namespace optiling

namespace ops {{

static ge::graphStatus InferShape(gert::InferShapeContext* context) {{
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}}

class {0} : public OpDef {{
 public:
  explicit {0}(const char* name) : OpDef(name) {{
{2}    this->SetInferShape(InferShape);
    this->AICore().SetTiling(optiling::TilingFunc);
{3}  }}
}};

OP_ADD({0});

}}  // namespace ops
)";

constexpr std::string_view kKernelSource = R"(#include "kernel_operator.h"

extern "C" __global__ __aicore__ void {0}({1}GM_ADDR workspace, GM_ADDR tiling) {{
  GET_TILING_DATA(tiling_data, tiling);
  // The kernel goes here. Until then it does nothing.
}}
)";

void AddOperator(const Json& op, const Words& configs, Skeleton& files) {
  const std::string type = IdentifierAt(op, "op");
  const std::string stem = opbuild::SnakeCase(type);
  std::string lines;
  std::string parameters;
  std::set<std::string> taken = {"workspace", "tiling", "tiling_data"};
  for (const auto& [key, side] : {std::pair("input_desc", "Input"), {"output_desc", "Output"}}) {
    for (const Json& tensor : AsList(op.value(key, Json::array()))) {
      lines += TensorLine(side, tensor);
      std::string name = IdentifierAt(tensor, "name");
      if (compiler::IsAmong(name,
                            {"default", "delete", "new", "operator", "switch", "template", "half"}))
        name += "_gm";
      while (!taken.insert(name).second) name += "_ref";
      parameters += fmt::format("GM_ADDR {}, ", name);
    }
  }
  for (const char* key : {"attr", "attr_desc"}) {
    for (const Json& attribute : AsList(op.value(key, Json::array())))
      lines += AttributeLine(attribute);
  }
  std::string products;
  for (const std::string& config : configs)
    products += fmt::format("    this->AICore().AddConfig(\"{}\");\n", config);
  files["op_host/" + stem + "_tiling.h"] = fmt::format(kTilingHeader, type);
  files["op_host/" + stem + ".cpp"] = fmt::format(kHostSource, type, stem, lines, products);
  files["op_kernel/" + stem + ".cpp"] = fmt::format(kKernelSource, stem, parameters);
}

}  // namespace

Skeleton SkeletonOf(const std::string& json, const std::filesystem::path& file,
                    const std::string& only, const std::vector<std::string>& configs) {
  Skeleton files;
  ReadJson(json, file, [&](const Json& operators) {
    for (const Json& op : AsList(operators)) {
      if (only.empty() || op.at("op") == only) AddOperator(op, configs, files);
    }
  });
  if (files.empty())
    throw std::runtime_error(fmt::format("{} describes no operator{}", Quoted(file.native()),
                                         only.empty() ? "" : " " + Quoted(only)));
  return files;
}

}  // namespace foothill::toolkit
