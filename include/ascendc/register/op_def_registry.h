// OP_ADD, which makes a definition known by its class's name.
#pragma once

#include "ascendc/register/op_def.h"
#include "ascendc/register/op_impl_registry.h"
#include "ascendc/register/tilingdata_base.h"

namespace foothill::isa {

using Definer = ops::OpDef::Contents (*)();

#pragma GCC visibility push(default)
void RegisterOperator(const char* type, Definer define) noexcept;
void ForgetOperator(Definer define) noexcept;
#pragma GCC visibility pop

class Registration {
 public:
  Registration(const char* type, Definer define) noexcept
      : define_(define), note_(Note::Kind::kDefinition, type, this) {
    RegisterOperator(type, define);
  }
  ~Registration() { ForgetOperator(define_); }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

  ops::OpDef::Contents Define() const { return define_(); }
  Definer definer() const { return define_; }

 private:
  Definer define_;
  Note note_;
};

// Adds to a definition the functions that the IMPL_OP macros gave it, which are in the list of
// notes.
inline ops::OpDef::Contents Completed(ops::OpDef::Contents definition, const Note* note) {
  for (; note != nullptr; note = note->earlier) {
    if (note->Is(Note::Kind::kFunctions, definition.type.c_str()))
      static_cast<const OpFunctions*>(note->subject)->AddTo(definition);
  }
  definition.Settle();
  return definition;
}

}  // namespace foothill::isa

// A second argument, the type of the compile information, is not needed.
#define OP_ADD(...) FOOTHILL_OP_ADD(__VA_ARGS__, )
#define FOOTHILL_OP_ADD(Operator, ...)                                            \
  static const ::foothill::isa::Registration kFoothillAdded##Operator(            \
      #Operator, []() -> ::ops::OpDef::Contents {                                 \
        return ::foothill::isa::Completed(Operator(#Operator).contents(),         \
                                          ::foothill::isa::foothill_latest_note); \
      });
