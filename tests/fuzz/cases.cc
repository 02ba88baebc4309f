// Any text is a list of cases or is refused, and a small case runs or fails without a crash.
#include <algorithm>
#include <stdexcept>

#include "accuracy/case_file.h"
#include "accuracy/reports.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace accuracy = foothill::accuracy;
  std::vector<accuracy::Case> cases;
  try {
    cases = accuracy::ParseCases({reinterpret_cast<const char*>(data), size});
  } catch (const std::invalid_argument&) {
    return 0;
  }
  std::erase_if(cases, [](const accuracy::Case& described) {
    return std::ranges::any_of(described.inputs, [](const accuracy::CaseInput& input) {
      return input.shape.size() > 2 ||
             std::ranges::any_of(input.shape, [](int64_t dim) { return dim > 40; });
    });
  });
  const std::vector<accuracy::Outcome> outcomes = accuracy::RunCases(cases, 0);
  accuracy::AsTable(outcomes);
  accuracy::AsJson(outcomes);
  accuracy::AsJunit(outcomes);
  return 0;
}
