// From a tiling key to the kernel instance that it stands for. Ascend's build writes this choice
// out for each operator; here it is a call, after the header with ASCENDC_TPL_SEL. C++17.
//
//   FOOTHILL_WITH_INSTANCE(key, [&](auto instance) {
//     using Chosen = decltype(instance);
//     my_kernel<typename Chosen::template Type<0>, Chosen::Value(1)>(x, y, workspace, tiling);
//   });
#ifndef FOOTHILL_FOOTHILL_INSTANCES_H_
#define FOOTHILL_FOOTHILL_INSTANCES_H_

#include <utility>

#include "ascendc/host_api/tiling/template_argument.h"
#include "ascendc/kernel/describe.h"

namespace foothill::tpl {

template <uint64_t kDtype, class... Candidates>
struct TypeNumbered {
  static_assert(kDtype == C_DT_BOOL, "this template argument is not a data type's number");
  using type = bool;
};

template <uint64_t kDtype, class First, class... Rest>
struct TypeNumbered<kDtype, First, Rest...>
    : std::conditional_t<static_cast<uint64_t>(isa::TypeOf<First>()) == kDtype,
                         isa::Identity<First>, TypeNumbered<kDtype, Rest...>> {};

constexpr uint64_t CombinationsOf(const Arguments& selection) {
  uint64_t count = 1;
  for (size_t i = 0; i < selection.count; ++i) count *= selection.each[i].Count();
  return count;
}

// One combination of the values that one ASCENDC_TPL_ARGS_SEL lists.
template <const Arguments& kDeclared, const auto& kSelected, size_t kSelection,
          uint64_t kCombination>
struct Instance {
  // Of the declared argument at that position.
  static constexpr uint64_t Value(size_t position) {
    const Arguments& selection = kSelected[kSelection];
    uint64_t rest = kCombination;
    for (size_t i = 0; i < selection.count; rest /= selection.each[i++].Count()) {
      if (selection.each[i].IsNamed(kDeclared.each[position].name))
        return selection.each[i].At(rest % selection.each[i].Count());
    }
    return INVALID_TILING_KEY;
  }

  template <size_t kPosition>
  using Type = typename TypeNumbered<Value(kPosition), float, half, bfloat16_t, int8_t, uint8_t,
                                     int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>::type;

  static constexpr uint64_t Key() {
    uint64_t values[Arguments::kMost] = {};
    for (size_t i = 0; i < kDeclared.count; ++i) values[i] = Value(i);
    return kDeclared.Key(values, kDeclared.count);
  }
};

template <class Candidate, class Body>
bool TryInstance(uint64_t key, const Body& body) {
  constexpr uint64_t kKey = Candidate::Key();
  static_assert(kKey != INVALID_TILING_KEY,
                "ASCENDC_TPL_ARGS_SEL must give a declared value for every declared argument");
  if (key == kKey) body(Candidate());
  return key == kKey;
}

template <const Arguments& kDeclared, const auto& kSelected, size_t kSelection, class Body,
          uint64_t... kCombination>
bool TryCombinations(uint64_t key, const Body& body,
                     std::integer_sequence<uint64_t, kCombination...> /*all*/) {
  return (TryInstance<Instance<kDeclared, kSelected, kSelection, kCombination>>(key, body) || ...);
}

template <const Arguments& kDeclared, const auto& kSelected, size_t kSelection = 0, class Body>
void WithInstance(uint64_t key, const Body& body, isa::Site site = isa::Here()) {
  if constexpr (kSelection == sizeof kSelected / sizeof(Arguments)) {
    isa::Refuse({"the tiling key", site}, "ASCENDC_TPL_SEL selects no instance for it");
  } else if (!TryCombinations<kDeclared, kSelected, kSelection>(
                 key, body,
                 std::make_integer_sequence<uint64_t, CombinationsOf(kSelected[kSelection])>())) {
    WithInstance<kDeclared, kSelected, kSelection + 1>(key, body, site);
  }
}

}  // namespace foothill::tpl

#define FOOTHILL_WITH_INSTANCE(key, ...) \
  ::foothill::tpl::WithInstance<kFoothillTplDeclared, kFoothillTplSelected>(key, __VA_ARGS__)

#endif  // FOOTHILL_FOOTHILL_INSTANCES_H_
