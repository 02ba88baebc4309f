#include <fmt/ranges.h>

#include "aicore/observers/unsupported_type.h"

#include "aicore/vector/lanes.h"

namespace foothill::checks {
namespace {

std::string NamesOf(aicore::Types types) {
  std::vector<std::string> names;
  for (int8_t number = 0; number < 32; ++number) {
    if ((types >> number & 1) != 0)
      names.push_back(aicore::NameOf(isa::Element{static_cast<isa::Type>(number)}));
  }
  return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

void UnsupportedType::Report(Severity severity, std::string message,
                             std::string_view remedy) const {
  core_.Report(severity, {Kind::kUnsupportedType, std::move(message), {}, remedy});
}

void UnsupportedType::Require(aicore::Types types, isa::Element element) const {
  if (types == aicore::kEveryType || (types & aicore::SetOf(element.type)) != 0) return;
  Report(Severity::kWarning,
         fmt::format("is given {}; on {} it takes only {}", aicore::NameOf(element), soc_.name,
                     NamesOf(types)),
         "Cast to one of those; where only the bits matter, ReinterpretCast and scale the count");
}

void UnsupportedType::On(const aicore::Computed& work) const {
  using Work = aicore::Computed::Work;
  if (soc_.family == kAscend950 || work.lanes == 0) return;
  if (work.element.type == isa::Type::kBfloat16 && work.work != Work::kMove) {
    if (work.work != Work::kCast) {
      Report(
          Severity::kError,
          fmt::format("computes on bf16, which {} can only cast, copy and duplicate", soc_.name));
    } else if ((soc_.family & (kAtlasInference | kAtlasTraining)) != 0) {
      Report(Severity::kError, fmt::format("converts bf16, which {} does not have", soc_.name),
             "use half or float on this product");
    }
  } else if (work.work == Work::kArithmetic && aicore::IsInteger(work.element) &&
             (work.element.bytes == 1 || work.element.bytes == 8)) {
    Report(
        Severity::kWarning,
        fmt::format("computes on 8-bit or 64-bit integers, which {} probably cannot do", soc_.name),
        "Cast to half or int32, compute, and Cast back");
  } else {
    Require(aicore::InstructionNamed(core_.call().name).TypesOn(soc_), work.element);
  }
}

void UnsupportedType::On(const aicore::Converted& cast) const {
  // A library function may convert in several steps on a device.
  if (soc_.family == kAscend950 || std::string_view(core_.call().name) != "Cast") return;
  const aicore::Types targets = aicore::CastsFrom(cast.from.type, soc_);
  if ((targets & aicore::SetOf(cast.to.type)) == 0) {
    Report(Severity::kWarning,
           fmt::format("converts {0} to {1}; {2} converts {0} to {3}", aicore::NameOf(cast.from),
                       aicore::NameOf(cast.to), soc_.name,
                       (targets == 0 ? "" : "only ") + NamesOf(targets)),
           "go through half or float in two Casts, or ReinterpretCast an unsigned type as signed");
  } else if (cast.rounding == isa::Rounding::kOdd &&
             (cast.from.type != isa::Type::kFloat || cast.to.type != isa::Type::kHalf)) {
    Report(Severity::kWarning,
           fmt::format("rounds to odd, which {} does only from float to half", soc_.name),
           "use CAST_RINT");
  }
}

void UnsupportedType::On(const aicore::Compared& comparison) const {
  if (soc_.family == kAscend950 || comparison.element.type != isa::Type::kInt32 ||
      comparison.comparison == isa::Comparison::kEqual)
    return;
  Report(Severity::kWarning, fmt::format("compares int32, for which {} has only EQ", soc_.name),
         "Cast to float first, which is exact up to 2^24");
}

void UnsupportedType::On(const aicore::AtomicSet& atomic) const {
  Require(aicore::AtomicTypes(soc_), atomic.element);
}

}  // namespace foothill::checks
