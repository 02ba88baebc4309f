// One call of an operator, described by its inputs' dtypes, shapes and ranges.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/dtype.h"
#include "plan/operator.h"

namespace foothill::accuracy {

inline constexpr int64_t kMostCaseElements = int64_t{1} << 27;

// Describes one parameter that is not an output.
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

// How an operator's results can be checked here.
enum class Method : uint8_t { kNone, kByFormula, kRoundTrip };
Method MethodFor(const Operator& op);

// Returns the operator whose inputs a case gives. HansDecode is fed by HansEncode.
const Operator& FedBy(const Operator& op);

const Operator& OperatorNamed(std::string_view name);

// Whether a case says what that parameter's value is. A pdf is counted by the encoder.
bool IsGiven(const Operator& op, const Parameter& parameter);

// Returns a case for every operator, with every dtype that it has on the current product.
std::vector<Case> Sweep();

// Each scalar has its example value.
Case UsualCase(const Operator& op, aclDataType dtype, const std::vector<int64_t>& shape);

// Cases have no complex numbers.
inline bool IsNumber(aclDataType dtype) { return std::ranges::count(kNumberDtypes, dtype) != 0; }

}  // namespace foothill::accuracy
