// One call of an operator, described by its inputs' dtypes, shapes and ranges.
#pragma once

#include <string>

#include "ops/operator.h"

namespace foothill::accuracy {

inline constexpr int64_t kMostCaseElements = int64_t{1} << 27;

// For one parameter that is not an output.
struct CaseInput {
  aclDataType dtype = ACL_FLOAT;
  std::vector<int64_t> shape{};
  long double least = 0;
  long double most = 0;
  bool is_null = false;
};

struct Case {
  std::string id;  // which seeds its inputs
  std::string name;
  const Operator* op = nullptr;
  std::vector<CaseInput> inputs{};  // by parameter
  std::optional<double> ulps{};     // in place of the operator's own bound
};

// As in `case 1575 ("test_swish")`.
std::string Title(const Case& described);

// Whether a case says what that parameter's value is. A pdf is counted by the encoder.
bool IsGiven(const Operator& op, const Parameter& parameter);

// Every operator with every dtype that the SoC profile gives it.
std::vector<Case> Sweep();

// With the example value of each scalar.
Case UsualCase(const Operator& op, aclDataType dtype, const std::vector<int64_t>& shape);

}  // namespace foothill::accuracy
