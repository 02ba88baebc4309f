#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/math/rows.h"
#include "ops/sample/rows.h"

namespace foothill {

inline void Infer(const SampleCatArguments& args, Outputs& outputs) {
  TensorView joined = args.tensors.front();
  for (const Argument& part : args.tensors.subspan(1)) joined.dims[0] += part.dims[0];
  outputs.Expect(args.out, {.like = joined, .dtype = ACL_FLOAT, .shape_reason = "the sum"});
}

inline void Build(const SampleCatArguments& args, Plan& plan) {
  Tensor place = args.out;
  for (const Argument& part : args.tensors) {
    place.dims[0] = part.dims[0];
    plan.Copy(part, place);
    place.offset += part.dims[0] * place.strides[0];
  }
}

inline void Infer(const SamplePolynomialArguments& args, Outputs& outputs) {
  if (args.roots.empty()) FailInvalid("roots is empty");
  if (args.bias != nullptr) RequireShapeOf(*args.bias, args.self);
  outputs.Like(args.out, args.self);
  if (args.truncated == nullptr) return;
  outputs.Expect(*args.truncated,
                 {.like = args.self, .dtype = ACL_INT32, .shape_reason = "like self"});
}

inline void Build(const SamplePolynomialArguments& args, Plan& plan) {
  const auto map = [&](const MapStep& step, std::initializer_list<Tensor> inputs) {
    const Tensor result = plan.Temporary(ACL_FLOAT, args.self.shape());
    plan.Map(step, inputs, result);
    return result;
  };
  std::optional<Tensor> product;
  for (const Scalar& root : args.roots) {
    const Tensor factor = map({&kAddsFunction, ACL_FLOAT, {root.ToFloat(), -1}}, {args.self});
    product = product ? map({&kMulFunction}, {*product, factor}) : factor;
  }
  if (args.bias != nullptr) product = map({&kAddFunction, ACL_FLOAT, {1}}, {*product, *args.bias});
  plan.Copy(*product, args.out);
  if (args.truncated != nullptr) plan.Copy(*product, *args.truncated);
}

inline Tensor EchoOf(const SampleEchoArguments& args, Plan& plan) {
  std::vector<double> numbers(args.integers.begin(), args.integers.end());
  if (args.floats != nullptr)
    numbers.insert(numbers.end(), args.floats->begin(), args.floats->end());
  numbers.insert(numbers.end(), args.flags.begin(), args.flags.end());
  numbers.insert(numbers.end(),
                 {static_cast<double>(args.small), args.real, static_cast<double>(args.text.size()),
                  static_cast<double>(args.dtype)});
  numbers.resize(static_cast<size_t>(args.out.Count()));
  return plan.Constant(ACL_DOUBLE, {reinterpret_cast<const uint8_t*>(numbers.data()),
                                    numbers.size() * sizeof(double)});
}

inline void Infer(const SampleEchoArguments& args, Outputs& outputs) { outputs.Accept(args.out); }
inline void Build(const SampleEchoArguments& args, Plan& plan) {
  plan.Copy(EchoOf(args, plan), args.out);
}

inline void Infer(const SampleForeachNegArguments& args, Outputs& outputs) {
  if (args.out.size() != args.x.size()) FailInvalid("out must have as many tensors as x");
  for (size_t i = 0; i < args.x.size(); ++i) outputs.Like(args.out[i], args.x[i]);
}

inline void Build(const SampleForeachNegArguments& args, Plan& plan) {
  for (size_t i = 0; i < args.x.size(); ++i) plan.Map({&kNegFunction}, {args.x[i]}, args.out[i]);
}

inline void Infer(const SampleCarelessArguments& /*args*/, Outputs& /*outputs*/) {}
inline void Build(const SampleCarelessArguments& args, Plan& plan) {
  plan.Copy(args.self, args.out);
}

}  // namespace foothill
