#pragma once

#include <set>

#include "aicore/core.h"

namespace foothill::checks {

// This check reports the lines that Ascend's compiler would refuse.
class RefusedCode {
 public:
  explicit RefusedCode(const aicore::Core& core) : core_(core) {}

  void On(const aicore::BlockBegan& /*event*/) { reported_.clear(); }

  void On(const aicore::ReachedRefused& line) {
    // These are in the order of isa::Refused.
    constexpr std::pair<std::string_view, std::string_view> kWords[] = {
        {"does arithmetic on half scalars", "convert them to float, compute, and convert back"},
        {"does arithmetic on bf16 scalars", "use ToFloat, compute, and use ToBfloat16"},
        {"casts a bf16 scalar", "use ToFloat"},
        {"casts an unsigned integer to a float", "cast it to int32_t or int64_t first"},
        {"uses double", "use float, or work the value out on the host and pass it in"},
        {"calls host code",
         "mark your function __aicore__; for maths, use a vector instruction, or pass the value "
         "in"}};
    if (core_.kernel().soc->family == kAscend950 && line.what < isa::Refused::kDouble) return;
    if (!reported_.emplace(line.site.file, line.site.line).second) return;
    const auto [deed, remedy] = kWords[static_cast<size_t>(line.what)];
    core_.ReportAt({"this line", line.site}, Severity::kWarning,
                   {Kind::kCompiler,
                    fmt::format("{}, which Ascend's compiler refuses in a kernel", deed),
                    {},
                    remedy});
  }

 private:
  const aicore::Core& core_;
  std::set<std::pair<const char*, int>> reported_;
};

}  // namespace foothill::checks
