// A node of a graph. Foothill has no graphs, so this only lets a framework's plugin compile.
#pragma once

#include <memory>
#include <string>

#include "tensor.h"

namespace ge {

class AscendString {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): plugins write a plain literal for one
  AscendString(const char* text = "") : text_(text) {}

  const char* GetString() const { return text_.c_str(); }

 private:
  std::string text_;
};

class Operator {
 public:
  template <class Name, class Value>
  graphStatus GetAttr(const Name& /*name*/, Value& /*value*/) const {
    return GRAPH_FAILED;
  }

  template <class Name, class Value>
  Operator& SetAttr(const Name& /*name*/, const Value& /*value*/) {
    return *this;
  }
};

using OperatorPtr = std::shared_ptr<Operator>;

}  // namespace ge
