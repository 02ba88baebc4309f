// What a family's definitions and its generated code include.
#pragma once

#include <concepts>

#include "base/error.h"
#include "plan/elementwise.h"
#include "plan/executor.h"
#include "plan/promoted.h"
#include "plan/views.h"

namespace foothill {

// Lets several rows share one `Infer` or `Build`.
template <class Args, class... Rows>
concept OneOf = (std::same_as<Args, Rows> || ...);

// So does this, for rows whose names say what they have in common.
template <class Args>
constexpr bool NameHas(std::string_view part) {
  return Args::kName.find(part) != std::string_view::npos;
}

// Returns the 2 of a name such as "AvgPool2d".
template <class Args>
inline constexpr size_t kDimensionsOf = Args::kName[Args::kName.find_first_of("123")] - '0';

// Each of these two calls the family's overload for that struct of arguments, if there is one.
template <class Args>
void InferRow(const Arguments& arguments, Outputs& outputs) {
  if constexpr (requires(const Args& args) { Infer(args, outputs); }) {
    Infer(Args(arguments), outputs);
  } else if constexpr (Args::kIsPromoted) {
    InferPromoted(arguments, outputs);
  } else {
    static_assert(Args::kIsElementwise, "a row that has no function needs an Infer");
    InferElementwise(arguments, outputs);
  }
}

template <class Args>
void BuildRow(const Arguments& arguments, Plan& plan) {
  if constexpr (requires(const Args& args) { Build(args, plan); }) {
    Build(Args(arguments), plan);
  } else if constexpr (Args::kIsPromoted && Args::kIsElementwise) {
    BuildPromoted(arguments, *arguments.op->function, plan);
  } else {
    static_assert(Args::kIsElementwise, "a row that has no function needs a Build");
    BuildElementwise(arguments, *arguments.op->function, plan);
  }
}

}  // namespace foothill
