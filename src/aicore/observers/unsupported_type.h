#pragma once

#include "aicore/core.h"
#include "aicore/vector/lanes.h"

namespace foothill::checks {

// This check finds element types that the product's vector unit lacks.
class UnsupportedType {
 public:
  explicit UnsupportedType(const aicore::Core& core) : core_(core), soc_(*core.kernel().soc) {}

  void On(const aicore::Computed& work) const {
    using Work = aicore::Computed::Work;
    if (soc_.family == kAscend950 || work.work == Work::kMove || work.lanes == 0) return;
    if (work.element.type == isa::Type::kBfloat16) {
      if (work.work != Work::kCast) {
        Report(Severity::kError, "computes on bf16, which {} can only cast, copy and duplicate");
      } else if ((soc_.family & (kAtlasInference | kAtlasTraining)) != 0) {
        Report(Severity::kError, "converts bf16, which {} does not have",
               "use half or float on this product");
      }
    } else if (work.work == Work::kArithmetic && aicore::IsInteger(work.element) &&
               (work.element.bytes == 1 || work.element.bytes == 8)) {
      Report(Severity::kWarning,
             "computes on 8-bit or 64-bit integers, which {} probably cannot do",
             "Cast to half or int32, compute, and Cast back");
    }
  }

 private:
  void Report(Severity severity, fmt::format_string<const std::string_view&> format,
              std::string_view remedy = {}) const {
    core_.Report(severity, {Kind::kUnsupportedType, fmt::format(format, soc_.name), {}, remedy});
  }

  const aicore::Core& core_;
  const Soc& soc_;
};

}  // namespace foothill::checks
