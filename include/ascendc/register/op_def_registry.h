// OP_ADD, which makes a definition known by its class's name.
#pragma once

#include "ascendc/register/op_def.h"
#include "ascendc/register/tilingdata_base.h"

namespace foothill::isa {

using Definer = ops::OpDef::Contents (*)();

#pragma GCC visibility push(default)
void RegisterOperator(const char* type, Definer define) noexcept;
void ForgetOperator(Definer define) noexcept;
#pragma GCC visibility pop

class Registration {
 public:
  Registration(const char* type, Definer define) noexcept : define_(define) {
    RegisterOperator(type, define);
  }
  ~Registration() { ForgetOperator(define_); }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

 private:
  Definer define_;
};

}  // namespace foothill::isa

#define OP_ADD(Operator)                                               \
  static const ::foothill::isa::Registration kFoothillAdded##Operator( \
      #Operator, []() -> ::ops::OpDef::Contents { return Operator(#Operator).contents(); })
