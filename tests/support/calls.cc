#include "support/calls.h"

#include <algorithm>
#include <random>

#include "base/settings.h"
#include "ops/direct.h"

namespace foothill::test {

testing::AssertionResult Returns(int status, int expected, std::string_view words) {
  const char* recent = aclGetRecentErrMsg();
  const std::string_view message = status == 0 || recent == nullptr ? "" : recent;
  if (status == expected && message.find(words) != std::string_view::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "wanted " << expected << " \"" << words << "\"; got "
                                     << status << " \"" << message << '"';
}

testing::AssertionResult SameBytes(const Bytes& actual, const Bytes& expected) {
  if (actual == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << actual.size() << " bytes and the " << expected.size() << " expected first differ at "
         << std::ranges::mismatch(actual, expected).in1 - actual.begin();
}

DeviceBytes::DeviceBytes(size_t size) : size_(size) {
  void* address = nullptr;
  EXPECT_OK(aclrtMalloc(&address, std::max<size_t>(size, 1), ACL_MEM_MALLOC_NORMAL_ONLY));
  memory_.reset(address);
}

DeviceBytes::DeviceBytes(const Bytes& contents) : DeviceBytes(contents.size()) {
  EXPECT_OK(aclrtMemcpy(data(), size_, contents.data(), size_, ACL_MEMCPY_HOST_TO_DEVICE));
}

Bytes DeviceBytes::Download() const {
  Bytes contents(size_);
  EXPECT_OK(aclrtMemcpy(contents.data(), size_, data(), size_, ACL_MEMCPY_DEVICE_TO_HOST));
  return contents;
}

TensorHandle MakeTensor(const void* storage, aclDataType dtype, const Dims& dims,
                        const Dims& strides, int64_t offset) {
  return {
      aclCreateTensor(dims.data(), dims.size(), dtype, strides.empty() ? nullptr : strides.data(),
                      offset, ACL_FORMAT_ND, dims.data(), dims.size(), const_cast<void*>(storage)),
      aclDestroyTensor};
}

int TryFirstPhase(const Operator& op, const std::vector<Operand>& operands) {
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  const int status = FirstPhase(op, operands, &bytes, &executor);
  return status != 0 ? status : aclDestroyAclOpExecutor(executor);
}

int Launch(const Operator& op, const std::vector<Operand>& operands, aclrtStream stream) {
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  if (const int status = FirstPhase(op, operands, &bytes, &executor); status != 0) return status;
  if (bytes == 0) return SecondPhase(op, nullptr, 0, executor, stream);
  return SecondPhase(op, DeviceBytes(bytes).data(), bytes, executor, stream);
}

int Call(const Operator& op, const std::vector<Operand>& operands) {
  const int status = Launch(op, operands);
  return status != 0 ? status : aclrtSynchronizeStream(nullptr);
}

std::vector<Operand> Activation::Operands(const aclTensor* self, const aclScalar* value,
                                          const aclTensor* out) const {
  std::vector<Operand> operands;
  for (const Parameter& parameter : op->parameters) {
    if (parameter.IsTensor()) {
      operands.emplace_back(parameter.IsRead() ? self : out);
    } else if (parameter.IsScalar()) {
      operands.emplace_back(value);
    } else if (parameter.type == Type::kString) {
      operands.emplace_back(parameter.choices.back().data());
    } else {
      operands.push_back(parameter.type == Type::kBool
                             ? Operand(false)
                             : Operand(static_cast<int64_t>(parameter.example)));
    }
  }
  return operands;
}

int Activation::Call(const TensorHandle& self, const TensorHandle& out) const {
  const ScalarHandle value = MakeScalar(scalar.value_or(0), ACL_FLOAT);
  return test::Call(*op, Operands(self.get(), scalar ? value.get() : nullptr, out.get()));
}

Bytes Activation::Map(aclDataType dtype, const Bytes& input) const {
  Bytes output(input.size());
  const Dims dims = {std::ssize(input) / SizeOf(dtype)};
  EXPECT_OK(Call(MakeTensor(input.data(), dtype, dims), MakeTensor(output.data(), dtype, dims)));
  return output;
}

std::vector<const Operator*> ElementwiseOperators() {
  std::vector<const Operator*> found;
  std::ranges::copy_if(Operators(), std::back_inserter(found), [](const Operator* op) {
    return op->function != nullptr && op->function->formula != nullptr &&
           std::ranges::none_of(op->parameters, &Parameter::is_operand) &&
           (CurrentSettings().engine != EngineKind::kAicore || op->aicore != nullptr);
  });
  return found;
}

std::vector<const Operator*> ActivationOperators() {
  std::vector<const Operator*> found = ElementwiseOperators();
  std::erase_if(found, [](const Operator* op) {
    return op->is_in_place || std::ranges::count(op->dtypes, ACL_DOUBLE) != 0 ||
           op->name.starts_with("aclnnSwiGlu");
  });
  return found;
}

std::vector<TensorView> InputsOfFirstStep(const Arguments& arguments) {
  const Plan plan = direct::PlanOf(arguments);
  const std::span<const TensorView> views = plan.ViewsOf(plan.steps().front());
  return {views.begin(), views.end() - 1};
}

Bytes RandomBytes(size_t size, uint32_t seed) {
  std::mt19937 random(seed);
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

Bytes NormalElements(aclDataType dtype, int64_t count, float deviation, uint32_t seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(0, deviation);
  std::vector<float> values(static_cast<size_t>(count));
  for (float& value : values) value = normal(random);
  return ElementsOf(dtype, values);
}

Bytes ElementsOf(aclDataType dtype, const std::vector<float>& values) {
  const auto size = static_cast<size_t>(SizeOf(dtype));
  Bytes elements(values.size() * size);
  for (size_t i = 0; i < values.size(); ++i) StoreElement(values[i], &elements[i * size], dtype);
  return elements;
}

}  // namespace foothill::test
