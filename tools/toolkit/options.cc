#include "toolkit/options.h"

#include <stdexcept>

namespace foothill::toolkit {

Options::Options(const Words& arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const size_t start = word.find_first_not_of('-');
    const size_t equals = word.find('=');
    if (start == 0 || start == std::string::npos) {
      plain_.push_back(word);
    } else if (equals != std::string::npos) {
      values_[word.substr(start, equals - start)] = word.substr(equals + 1);
    } else {
      const bool has_value = i + 1 < arguments.size() && !arguments[i + 1].starts_with('-');
      values_[word.substr(start)] = has_value ? arguments[++i] : "";
    }
  }
}

std::string Options::Get(const Words& names, const std::string& usual) const {
  for (const std::string& name : names) {
    if (Has(name)) return values_.at(name);
  }
  return usual;
}

std::string Options::Require(const Words& names) const {
  std::string value = Get(names);
  if (value.empty())
    throw std::invalid_argument("--" + names.front() + " and its value are needed");
  return value;
}

}  // namespace foothill::toolkit
