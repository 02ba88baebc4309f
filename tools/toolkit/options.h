// The arguments of Ascend's programs. Their options, such as -out, are in no usual style, and most
// have no meaning here.
#pragma once

#include <map>

#include "toolkit/programs.h"

namespace foothill::toolkit {

class Options {
 public:
  // An option's value follows an equals sign, or is the next word.
  explicit Options(const Words& arguments);

  // The names come without their dashes.
  bool Has(const std::string& name) const { return values_.contains(name); }
  std::string Get(const Words& names, const std::string& usual = "") const;
  std::string Require(const Words& names) const;

  const Words& plain() const { return plain_; }

 private:
  std::map<std::string, std::string> values_;
  Words plain_;
};

}  // namespace foothill::toolkit
