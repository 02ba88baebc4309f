#pragma once

#include <type_traits>
#include <utility>

namespace foothill {

template <class Signature>
class FunctionRef;

// Refers to a callable that outlives it. Unlike std::function, it never allocates.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Callable>
  requires(!std::is_same_v<Callable, FunctionRef>)
      // NOLINTNEXTLINE(google-explicit-constructor): callers pass a lambda
      FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Args... args) -> Result {
          return (*static_cast<const Callable*>(erased))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace foothill
