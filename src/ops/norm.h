// The p-norm of a line, for the operators that take it in a loop of their own.
#pragma once

#include "ops/routine.h"

namespace foothill {

// Returns the norm of a - b. An empty b stands for zeros.
double Distance(Given<double> a, Given<double> b, double p);

// Scales each slice along the first dimension down to a norm of `most` at most.
void AddRenormed(Plan& plan, const Tensor& in, double p, double most, const Tensor& out);

}  // namespace foothill
