#include "ops/routine.h"

#include "base/error.h"

namespace foothill {

void AddConverting(Plan& plan, RoutineStep step, std::span<const StepOperand> operands,
                   std::span<const aclDataType> dtypes) {
  if (step.parts == 0) return;
  std::vector<Tensor> dense(operands.size());
  std::vector<StepOperand> converted;
  for (size_t i = 0; i < operands.size(); ++i) {
    const auto [tensor, access] = operands[i];
    if (tensor->Count() == 0) {
      dense[i] = kAbsent;
    } else if (tensor->dtype == dtypes[i] && tensor->IsContiguous()) {
      dense[i] = *tensor;
    } else {
      dense[i] = access == Access::kWrite ? plan.PrivateTemporary(dtypes[i], tensor->shape())
                                          : Copied(plan, *tensor, dtypes[i]);
    }
    converted.push_back({&dense[i], access});
  }
  plan.Add(std::move(step), converted);
  for (size_t i = 0; i < operands.size(); ++i) {
    const auto [tensor, access] = operands[i];
    if (access != Access::kRead && tensor->Count() != 0 && dense[i].buffer != tensor->buffer)
      plan.Copy(dense[i], *tensor);
  }
}

void RequireIndex(int64_t index, int64_t length) {
  if (index < 0 || index >= length)
    FailInvalid("an index is {}, but the dimension that it picks from has length {}", index,
                length);
}

}  // namespace foothill
