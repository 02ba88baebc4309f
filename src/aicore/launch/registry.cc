#include "aicore/launch/registry.h"

#include <algorithm>

#include "base/crash.h"
#include "base/error.h"
#include "base/text.h"
#include "runtime/locks.h"

namespace foothill {
namespace {

struct Registration {
  std::string_view type;
  isa::Definer define;
};

// The list is guarded by locks::handles. It is made on first use, since operators register as their
// libraries load.
std::vector<Registration>& Registrations() {
  static auto& all = *new std::vector<Registration>;
  return all;
}

}  // namespace

void isa::RegisterOperator(const char* type, Definer define) noexcept {
  const std::lock_guard lock(locks::handles);
  Registrations().push_back({type, define});
}

void isa::ForgetOperator(Definer define) noexcept {
  const std::lock_guard lock(locks::handles);
  std::erase_if(Registrations(),
                [&](const foothill::Registration& each) { return each.define == define; });
}

ops::OpDef::Contents DefinitionOf(const char* type) {
  isa::Definer define = nullptr;
  std::unique_lock lock(locks::handles);
  for (const Registration& each : Registrations()) {
    if (each.type == type) define = each.define;
  }
  lock.unlock();
  if (define == nullptr) FailInvalid("no OP_ADD has registered an operator named {}", Quoted(type));
  const UsersCode users_code("definition", type);
  return define();
}

ops::OpDef::Contents DefinitionOf(const isa::BuiltOperator& built) {
  const UsersCode users_code("definition", built.name);
  return built.define();
}

}  // namespace foothill
