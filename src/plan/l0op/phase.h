// What a thread knows about the hand-written first phase that it is in.
#pragma once

#include <optional>
#include <string>

#include "base/error.h"
#include "base/float_environment.h"
#include "opdev/library.h"

namespace foothill::l0op {

namespace op_api = isa::op_api;

// Returns null outside L2_DFX_PHASE_1.
const op_api::Phase* CurrentPhase();

// Returns each value with its name, as that was typed in the macro.
std::vector<std::pair<std::string, const op_api::Value*>> Named(const op_api::Values& listed);

// Call it within a catch block. Most members have no way to return a status, so the thread keeps
// the first failure. The user's own check then reports it, or else the executor does.
aclnnStatus KeepFailure(std::string_view function) noexcept;

// Returns the failure that the thread has kept, and forgets it.
std::optional<Error> TakeFailure();

// Returns what the body does, or zero if that throws.
template <class Body>
auto Attempt(std::string_view function, const Body& body) noexcept -> decltype(body()) {
  try {
    const DefaultFloatEnvironment environment;
    return body();
  } catch (...) {
    KeepFailure(function);
    return {};
  }
}

}  // namespace foothill::l0op
