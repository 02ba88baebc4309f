#pragma once

#include "aicore/core.h"
#include "aicore/instructions.h"

namespace foothill::checks {

// This check finds element types and casts that the product lacks.
class UnsupportedType {
 public:
  explicit UnsupportedType(const aicore::Core& core) : core_(core), soc_(*core.kernel().soc) {}

  void On(const aicore::Computed& work) const;
  void On(const aicore::Converted& cast) const;
  void On(const aicore::Compared& comparison) const;
  void On(const aicore::AtomicSet& atomic) const;

 private:
  void Report(Severity severity, std::string message, std::string_view remedy = {}) const;
  void Require(aicore::Types types, isa::Element element) const;

  const aicore::Core& core_;
  const Soc& soc_;
};

}  // namespace foothill::checks
