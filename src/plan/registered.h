// A user's registered operator, as an Operator like those of the schemas.
#pragma once

#include <vector>

#include "plan/kernel_step.h"

namespace foothill {

// Returns the product that a call runs as: the one asked for or set; else the one that the operator
// was built for; else the default, or failing that the first that it has a configuration for.
const Soc& SocOfCall(const isa::BuiltOperator& built, const Definition& definition,
                     const Soc* asked = nullptr);

// Its parameters are the definition's inputs, its attributes, and the outputs that are no input.
class RegisteredOperator : public Operator {
 public:
  explicit RegisteredOperator(const isa::BuiltOperator& built, const Soc* asked = nullptr);
  RegisteredOperator(const RegisteredOperator&) = delete;
  RegisteredOperator& operator=(const RegisteredOperator&) = delete;

  KernelCall CallFor(const Arguments& arguments, Plan& plan) const;

  const Definition& definition() const { return definition_; }

 private:
  const isa::BuiltOperator& built_;
  const Definition definition_;
  const Soc& soc_;
  std::vector<Parameter> parameters_;
};

}  // namespace foothill
