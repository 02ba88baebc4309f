// Each report runs operators through the public interface, prints a table, and returns whether
// every result was right.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "demo/data.h"
#include "examples/support.h"

namespace foothill::demo {

bool ReportActivations(const example::Device& device, const std::vector<Weights>& inputs);
bool ReportCompression(const example::Device& device, const std::vector<Weights>& inputs);

// The best of a few runs; the first also pays for its output's fresh pages.
template <class Work>
double Seconds(const Work& work) {
  double best = INFINITY;
  for (int run = 0; run < 4; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace foothill::demo
