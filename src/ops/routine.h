// Adds a plain loop to a plan, for work that no primitive has.
#pragma once

#include <type_traits>
#include <utility>

#include "ops/steps.h"

namespace foothill {

// A loop's parameters are these. The first two get one part of an operand, and the third all of it.
// An `Each` starts as zeros, unless its operand is modified.
template <class T>
using Given = std::span<const T>;
template <class T>
using Each = std::span<T>;
template <class T>
struct Whole : std::span<const T> {
  using std::span<const T>::span;
};

template <class T>
inline constexpr aclDataType kDtypeOfNumber = std::is_same_v<T, float>    ? ACL_FLOAT
                                              : std::is_same_v<T, double> ? ACL_DOUBLE
                                                                          : ACL_INT64;

// Gives the step dense operands of those dtypes, and converts the results back.
void AddConverting(Plan& plan, RoutineStep step, std::span<const StepOperand> operands,
                   std::span<const aclDataType> dtypes);

template <class Span>
Span PartOf(const TensorView& view, int64_t part, int64_t parts) {
  if (view.Count() == 0) return {};
  auto* first = reinterpret_cast<typename Span::pointer>(view.data());
  if (std::is_same_v<Span, Whole<typename Span::value_type>>)
    return Span(first, static_cast<size_t>(view.Count()));
  const int64_t length = view.Count() / parts;
  return Span(first + part * length, static_cast<size_t>(length));
}

template <class Loop, class... Spans, size_t... kAt>
void AddLoop(Plan& plan, int64_t parts, std::span<const StepOperand> operands, Loop loop,
             void (Loop::* /*call*/)(Spans...) const, std::index_sequence<kAt...> /*positions*/) {
  auto run = [parts, loop = std::move(loop)](std::span<const TensorView> views, int64_t part) {
    loop(PartOf<Spans>(views[kAt], part, parts)...);
  };
  AddConverting(plan, {parts, std::move(run)}, operands,
                std::array{kDtypeOfNumber<typename Spans::value_type>...});
}

// Cuts each operand into equal parts in row-major order, and calls the loop for each, on any
// thread. Its elements are float, double or int64_t. It runs later, so it must capture by value.
template <size_t kCount, class Loop>
void AddRoutine(Plan& plan, int64_t parts, const StepOperand (&operands)[kCount], Loop loop) {
  AddLoop(plan, parts, operands, std::move(loop), &Loop::operator(),
          std::make_index_sequence<kCount>());
}

// Calls `add` with a double or an int64_t, whichever holds every number of that dtype.
template <class Add>
void WithWideNumber(aclDataType dtype, const Add& add) {
  return IsFloating(dtype) ? add(double{}) : add(int64_t{});
}

// The same with a float, or with a double for fp64.
template <class Add>
void WithReal(aclDataType dtype, const Add& add) {
  return dtype == ACL_DOUBLE ? add(double{}) : add(float{});
}

// Returns the number of elements that the first so many dimensions have.
inline int64_t CountBefore(const TensorView& view, size_t dim) {
  return Shape(view.shape().first(dim)).AsView().Count();
}

// Refuses an index that a loop has read, unless it is below the length.
void RequireIndex(int64_t index, int64_t length);

}  // namespace foothill
