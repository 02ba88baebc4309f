// A call of a user's operator, in the terms of the operator table, so that one executor serves
// both.
#pragma once

#include <deque>
#include <variant>

#include "ops/aicore_engine.h"

namespace foothill {

// For one parameter: its tensors, or the values of an input with ValueDepend.
struct CustomOperand {
  std::vector<TensorView> tensors{};
  std::optional<std::vector<long double>> values{};
};

struct CustomOperands {
  std::vector<CustomOperand> inputs;
  std::vector<AttributeValue> attributes;
  std::vector<CustomOperand> outputs;  // one that has an input's name is empty
};

// The product that it runs as: the one asked for or set; else the one it was built for; else the
// default, or failing that the first that it has a configuration for.
const Soc& SocOfCall(const isa::BuiltOperator& built, const Definition& definition,
                     const Soc* asked = nullptr);

// From the arguments of its first phase, in the order of PlanBuilt.
CustomOperands ReadCustomOperands(const Definition& definition, const void* const* operands);

// It points into itself, so it stays where it is made.
class CustomCall {
 public:
  CustomCall(const isa::BuiltOperator& built, const Definition& definition,
             const CustomOperands& operands, const Soc& soc);
  CustomCall(const CustomCall&) = delete;
  CustomCall& operator=(const CustomCall&) = delete;

  const Operator& op() const { return op_; }
  const Arguments& arguments() const { return arguments_; }
  const std::vector<Slot>& slots() const { return plan_.slots; }

  // For a call that was made with no outputs.
  std::vector<TensorSpec> Infer(const Definition& definition) const;

  // Null if every output is empty, so that there is nothing to launch.
  std::shared_ptr<const AicorePlan> Plan(const Definition& definition) const;

 private:
  Slot SlotFor(const ops::OpParamDef& parameter, const CustomOperand& operand, Role role);

  std::deque<std::string> names_;
  std::vector<Parameter> parameters_;
  Operator op_;
  Arguments arguments_;
  std::vector<AttributeValue> attributes_;
  AicorePlan plan_;
};

}  // namespace foothill
