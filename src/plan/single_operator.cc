// The aclop functions, which call an installed operator by its type's name.
#include <filesystem>
#include <map>

#include "acl/acl.h"
#include "acl/acl_op_compiler.h"
#include "base/text.h"
#include "plan/engine.h"
#include "plan/executor.h"
#include "plan/installed.h"
#include "plan/registered.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"
#include "runtime/older_descriptors.h"

namespace foothill {
namespace {

struct NamedValue {
  Type type;
  Arguments::Value value;
};
using NamedValues = std::map<std::string, NamedValue, std::less<>>;

auto& attribute_sets = HandleTable<aclopAttr, const NamedValues>::Make(
    "aclopAttr", ACL_ERROR_INVALID_PARAM, ACL_ERROR_INVALID_PARAM);

template <class Make>
aclError SetNamedValue(const char* function, aclopAttr* attr, const char* name, Type type,
                       const Make& make) {
  return Guard(function, [&] {
    NamedValue made{type, make()};
    attribute_sets.Update(attr, "attr", [&](NamedValues& values) {
      values.insert_or_assign(NotNull(name, "attrName"), std::move(made));
    });
  });
}

template <class Element, class Given>
std::vector<Element> ListOfValues(int count, const Given* values) {
  if (count < 0) Fail(ACL_ERROR_INVALID_PARAM, "numValues is {}; it must be 0 or more", count);
  if (count > 0) NotNull(values, "values");
  return std::vector<Element>(values, values + count);
}

struct DescribedSide {
  const char* name;
  int count;
  const aclTensorDesc* const* descs;
  const aclDataBuffer* const* buffers;

  // Optional tensors at the end may be left out.
  DescribedTensor At(size_t index, std::string_view parameter) const {
    if (std::cmp_greater_equal(index, count)) return {ACL_DT_UNDEFINED, {}, nullptr};
    return Describe(NotNull(descs, name)[index], NotNull(buffers, name)[index], parameter);
  }

  void RequireAtMost(size_t most) const {
    if (count < 0 || std::cmp_greater(count, most))
      Fail(ACL_ERROR_INVALID_PARAM, "{} {} were given; the definition has {}", count, name, most);
  }
};

void AddDescribed(const DescribedTensor& tensor, const Parameter& parameter, Arguments& arguments) {
  if (parameter.type != Type::kTensor) {
    Fail(ACL_ERROR_FEATURE_UNSUPPORTED,
         "{} is a list or has ValueDepend, which Foothill supports only through aclnn",
         parameter.name);
  }
  if (tensor.dtype == ACL_DT_UNDEFINED) return arguments.Add(Arguments::Value());
  if (tensor.dims.size() > kMaxRank) {
    Fail(ACL_ERROR_INVALID_PARAM, "{} has {} dimensions; at most {} are allowed", parameter.name,
         tensor.dims.size(), kMaxRank);
  }
  TensorView view{.dtype = tensor.dtype, .rank = tensor.dims.size()};
  view.element_bytes = SizeOf(view.dtype);
  std::ranges::copy(tensor.dims, view.dims.begin());
  arguments.Add(view.ContiguousAt(static_cast<uint8_t*>(tensor.data)));
}

void AddNamed(const NamedValues& values, const Parameter& parameter, Arguments& arguments) {
  const auto found = values.find(parameter.name);
  if (found == values.end() && !parameter.is_optional)
    Fail(ACL_ERROR_INVALID_PARAM, "the attribute {} is required", parameter.name);
  if (found != values.end() && found->second.type != parameter.type) {
    Fail(ACL_ERROR_INVALID_PARAM, "the attribute {} was set with another type than it has",
         parameter.name);
  }
  arguments.Add(found == values.end() ? Arguments::Value() : found->second.value);
}

std::shared_ptr<Executor> ExecutorFor(const char* type, const DescribedSide& inputs,
                                      const DescribedSide& outputs, const aclopAttr* attr) {
  const auto op =
      std::make_shared<const RegisteredOperator>(FindInstalled(NotNull(type, "opType")));
  const size_t input_count = op->definition().inputs.size();
  inputs.RequireAtMost(input_count);
  outputs.RequireAtMost(op->definition().outputs.size());
  const NamedValues values = attr == nullptr ? NamedValues() : *attribute_sets.Get(attr, "attr");
  auto executor = std::make_shared<Executor>(*op, CurrentEngine());
  executor->own_op = op;
  for (const Parameter& parameter : op->parameters) {
    if (parameter.input_index != kNoIndex) {
      AddDescribed(inputs.At(parameter.input_index, parameter.name), parameter,
                   executor->arguments);
    } else if (parameter.output_index != kNoIndex) {
      AddDescribed(outputs.At(parameter.output_index - input_count, parameter.name), parameter,
                   executor->arguments);
    } else {
      AddNamed(values, parameter, executor->arguments);
    }
  }
  for (Argument& tensor : executor->arguments.tensors) Accept(tensor);
  Prepare(*executor);
  return executor;
}

// torch_npu changes a tensor's format with this graph operator.
void CopyAsIdentity(const DescribedSide& inputs, const DescribedSide& outputs, aclrtStream stream) {
  inputs.RequireAtMost(1);
  outputs.RequireAtMost(1);
  const DescribedTensor from = inputs.At(0, "x");
  const DescribedTensor to = outputs.At(0, "y");
  if (from.dtype != to.dtype || from.dims != to.dims || SizeOf(from.dtype) == 0)
    Fail(ACL_ERROR_INVALID_PARAM, "Identity needs an x and a y of one shape and dtype");
  const size_t bytes = aclGetTensorDescSize(inputs.descs[0]);
  const aclError status =
      aclrtMemcpyAsync(to.data, bytes, from.data, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE, stream);
  if (status != ACL_SUCCESS) Fail(status, "{}", std::string(RecentErrorMessage()));
}

// The caller knows of no workspace, so a call that needs one waits for its stream, and frees it.
aclError ExecuteByName(const char* function, const char* type, const DescribedSide& inputs,
                       const DescribedSide& outputs, const aclopAttr* attr, aclrtStream stream) {
  if (type != nullptr && type == std::string_view("Identity"))
    return Guard(function, [&] { CopyAsIdentity(inputs, outputs, stream); });
  aclOpExecutor* executor = nullptr;
  uint64_t bytes = 0;
  void* workspace = nullptr;
  aclError status = Guard(function, [&] {
    const std::shared_ptr<Executor> made = ExecutorFor(type, inputs, outputs, attr);
    bytes = made->plan.workspace_bytes();
    executor = HandleFor(made);
  });
  if (status == ACL_SUCCESS && bytes > 0)
    status = aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  if (status == ACL_SUCCESS)
    status = SecondPhase(function, nullptr, workspace, bytes, executor, stream);
  if (status != ACL_SUCCESS && executor != nullptr) aclDestroyAclOpExecutor(executor);
  if (workspace == nullptr) return status;
  if (status == ACL_SUCCESS) status = aclrtSynchronizeStream(stream);
  aclrtFree(workspace);
  return status;
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclopSetModelDir(const char* modelDir) {
  return Guard(__func__, [&] {
    if (!std::filesystem::is_directory(NotNull(modelDir, "modelDir")))
      Fail(ACL_ERROR_INVALID_FILE, "modelDir is {}, which is no folder", Quoted(modelDir));
  });
}

aclopAttr* aclopCreateAttr() {
  return GuardCreate(__func__,
                     [] { return attribute_sets.Add(std::make_shared<const NamedValues>()); });
}

void aclopDestroyAttr(const aclopAttr* attr) {
  if (attr != nullptr) Guard(__func__, [&] { attribute_sets.Remove(attr, "attr"); });
}

aclError aclopSetAttrBool(aclopAttr* attr, const char* attrName, uint8_t attrValue) {
  return SetNamedValue(__func__, attr, attrName, Type::kBool, [&] { return attrValue != 0; });
}

aclError aclopSetAttrInt(aclopAttr* attr, const char* attrName, int64_t attrValue) {
  return SetNamedValue(__func__, attr, attrName, Type::kInteger, [&] { return attrValue; });
}

aclError aclopSetAttrFloat(aclopAttr* attr, const char* attrName, float attrValue) {
  return SetNamedValue(__func__, attr, attrName, Type::kFloat, [&] { return double{attrValue}; });
}

aclError aclopSetAttrString(aclopAttr* attr, const char* attrName, const char* attrValue) {
  return SetNamedValue(__func__, attr, attrName, Type::kString,
                       [&] { return std::string(NotNull(attrValue, "attrValue")); });
}

aclError aclopSetAttrDataType(aclopAttr* attr, const char* attrName, aclDataType attrValue) {
  return SetNamedValue(__func__, attr, attrName, Type::kDtype, [&] { return int64_t{attrValue}; });
}

aclError aclopSetAttrListListInt(aclopAttr* attr, const char* attrName, int /*numLists*/,
                                 const int* /*numValues*/, const int64_t* const /*values*/[]) {
  return SetNamedValue(__func__, attr, attrName, Type::kTensorList,
                       [] { return Arguments::Value(); });
}

aclError aclSetCompileopt(aclCompileOpt /*opt*/, const char* value) {
  return Guard(__func__, [&] { NotNull(value, "value"); });
}

aclError aclopSetAttrListBool(aclopAttr* attr, const char* attrName, int numValues,
                              const uint8_t* values) {
  return SetNamedValue(__func__, attr, attrName, Type::kBoolArray,
                       [&] { return ListOfValues<bool>(numValues, values); });
}

aclError aclopSetAttrListInt(aclopAttr* attr, const char* attrName, int numValues,
                             const int64_t* values) {
  return SetNamedValue(__func__, attr, attrName, Type::kIntArray,
                       [&] { return ListOfValues<int64_t>(numValues, values); });
}

aclError aclopSetAttrListFloat(aclopAttr* attr, const char* attrName, int numValues,
                               const float* values) {
  return SetNamedValue(__func__, attr, attrName, Type::kFloatArray,
                       [&] { return ListOfValues<float>(numValues, values); });
}

aclError aclopExecuteV2(const char* opType, int numInputs, aclTensorDesc* inputDesc[],
                        aclDataBuffer* inputs[], int numOutputs, aclTensorDesc* outputDesc[],
                        aclDataBuffer* outputs[], aclopAttr* attr, aclrtStream stream) {
  return ExecuteByName(__func__, opType, {"inputs", numInputs, inputDesc, inputs},
                       {"outputs", numOutputs, outputDesc, outputs}, attr, stream);
}

aclError aclopCompile(const char* opType, int /*numInputs*/,
                      const aclTensorDesc* const /*inputDesc*/[], int /*numOutputs*/,
                      const aclTensorDesc* const /*outputDesc*/[], const aclopAttr* /*attr*/,
                      aclopEngineType /*engineType*/, aclopCompileType /*compileFlag*/,
                      const char* /*opPath*/) {
  return Guard(__func__, [&] { FindInstalled(NotNull(opType, "opType")); });
}

aclError aclopCompileAndExecute(const char* opType, int numInputs,
                                const aclTensorDesc* const inputDesc[],
                                const aclDataBuffer* const inputs[], int numOutputs,
                                const aclTensorDesc* const outputDesc[],
                                aclDataBuffer* const outputs[], const aclopAttr* attr,
                                aclopEngineType /*engineType*/, aclopCompileType /*compileFlag*/,
                                const char* /*opPath*/, aclrtStream stream) {
  return ExecuteByName(__func__, opType, {"inputs", numInputs, inputDesc, inputs},
                       {"outputs", numOutputs, outputDesc, outputs}, attr, stream);
}

aclError aclopCompileAndExecuteV2(const char* opType, int numInputs, aclTensorDesc* inputDesc[],
                                  aclDataBuffer* inputs[], int numOutputs,
                                  aclTensorDesc* outputDesc[], aclDataBuffer* outputs[],
                                  aclopAttr* attr, aclopEngineType /*engineType*/,
                                  aclopCompileType /*compileFlag*/, const char* /*opPath*/,
                                  aclrtStream stream) {
  return ExecuteByName(__func__, opType, {"inputs", numInputs, inputDesc, inputs},
                       {"outputs", numOutputs, outputDesc, outputs}, attr, stream);
}
