#include "plan/l0op/phase.h"

#include <cstdarg>

#include "base/settings.h"
#include "base/text.h"
#include "opdev/platform.h"
#include "runtime/descriptors.h"
#include "runtime/guard.h"

namespace foothill::l0op {
namespace {

thread_local const op_api::Phase* current_phase = nullptr;
thread_local std::optional<Error> kept_failure;
thread_local bool has_message = false;  // since the phase began

template <class List>
void RequireAliveWithMembers(const Descriptors& all, const List* list, const std::string& name) {
  for (size_t i = 0; const auto* member : all.Get(list, name)) {
    if (member != nullptr) all.Get(member, fmt::format("{}[{}]", name, i));
    ++i;
  }
}

void RequireAlive(const op_api::Value& value, const std::string& name) {
  using Kind = op_api::Value::Kind;
  const Descriptors all;
  const void* handle = value.handle;
  if (value.kind == Kind::kTensor) all.Get(static_cast<const aclTensor*>(handle), name);
  if (value.kind == Kind::kScalar) all.Get(static_cast<const aclScalar*>(handle), name);
  if (value.kind == Kind::kIntArray) all.Get(static_cast<const aclIntArray*>(handle), name);
  if (value.kind == Kind::kFloatArray) all.Get(static_cast<const aclFloatArray*>(handle), name);
  if (value.kind == Kind::kBoolArray) all.Get(static_cast<const aclBoolArray*>(handle), name);
  if (value.kind == Kind::kTensorList)
    RequireAliveWithMembers(all, static_cast<const aclTensorList*>(handle), name);
  if (value.kind == Kind::kScalarList)
    RequireAliveWithMembers(all, static_cast<const aclScalarList*>(handle), name);
}

// The cause comes first, as the user's text often says only that a step failed.
void LeaveMessage(const char* function, std::string_view text) noexcept {
  has_message = true;
  Guard<Api::kAclnn>(current_phase != nullptr ? current_phase->name : function, [&] {
    const std::optional<Error> cause = TakeFailure();
    if (cause) FailInvalid("{} ({})", cause->what(), text);
    FailInvalid("{}", text);
  });
}

}  // namespace

const op_api::Phase* CurrentPhase() { return current_phase; }

std::vector<std::pair<std::string, const op_api::Value*>> Named(const op_api::Values& listed) {
  std::vector<std::pair<std::string, const op_api::Value*>> named;
  std::string_view rest = listed.names;
  for (const op_api::Value& value : listed.values) {
    size_t end = 0;
    for (int depth = 0; end < rest.size() && (depth > 0 || rest[end] != ','); ++end)
      depth += rest[end] == '(' ? 1 : rest[end] == ')' ? -1 : 0;
    named.emplace_back(Trimmed(rest.substr(0, end)), &value);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return named;
}

aclnnStatus KeepFailure(std::string_view function) noexcept {
  const aclnnStatus status = ReportCurrentException(Api::kAclnn, function);
  try {
    if (!kept_failure) kept_failure.emplace(status, RecentErrorMessage());
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the call returns a failure too
  }
  return status;
}

std::optional<Error> TakeFailure() { return std::exchange(kept_failure, std::nullopt); }

}  // namespace foothill::l0op

namespace foothill::isa {

aclnnStatus op_api::Enter(Phase& phase) noexcept {
  phase.outer = std::exchange(l0op::current_phase, &phase);
  if (phase.outer == nullptr) l0op::kept_failure.reset();
  l0op::has_message = false;
  return Guard<Api::kAclnn>(phase.name, [&] {
    for (const Values* listed : {&phase.inputs, &phase.outputs}) {
      for (const auto& [name, value] : l0op::Named(*listed)) l0op::RequireAlive(*value, name);
    }
  });
}

void op_api::Leave(const Phase& phase) noexcept {
  l0op::current_phase = phase.outer;
  if (phase.outer == nullptr) l0op::kept_failure.reset();
}

// NOLINTNEXTLINE(cert-dcl50-cpp): OP_LOGE takes the formats of printf
void op_api::LogError(const char* function, const char* format, ...) noexcept {
  std::array<char, 1024> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  // A caller's check usually follows with a vaguer message, which must not hide this one.
  if (l0op::current_phase == nullptr || !l0op::has_message)
    l0op::LeaveMessage(function, text.data());
}

void op_api::NoteFailedCheck(const char* function, const char* condition) noexcept {
  if (l0op::kept_failure || (l0op::current_phase != nullptr && !l0op::has_message))
    LogError(function, "the check %s failed", condition);
}

int op_api::SocVersionNumber() noexcept {
  return l0op::Attempt("GetCurrentPlatformInfo", [] {
    using Version = op::SocVersion;
    const SocFamily family = CurrentSettings().soc->family;
    return static_cast<int>(family == kAtlasA2          ? Version::ASCEND910B
                            : family == kAtlasA3        ? Version::ASCEND910_93
                            : family == kAscend950      ? Version::ASCEND950
                            : family == kAtlasInference ? Version::ASCEND310P
                            : family == kAtlas200I      ? Version::ASCEND310B
                                                        : Version::ASCEND910);
  });
}

}  // namespace foothill::isa
