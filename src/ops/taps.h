// Linear maps along one dimension, of which resizing, averaging and their gradients are made.
#pragma once

#include <vector>

#include "ops/steps.h"

namespace foothill {

// Place `to` of the result gets `weight` times place `from`.
struct Tap {
  int64_t to;
  int64_t from;
  double weight = 1;
};

using Taps = std::vector<Tap>;

// Adds a tap for each place from `begin` up to, but without, `end`.
void AddEvenTaps(Taps& taps, int64_t to, int64_t begin, int64_t end, double weight);

// Maps the last dimensions, with a list of taps for each. A gradient takes them backwards.
void AddTapped(Plan& plan, Tensor in, std::vector<Taps> taps, bool is_gradient, const Tensor& out);

// The same forwards, for taps that only copy: one for each place, in order. It takes any dtype.
void AddPicked(Plan& plan, Tensor in, const std::vector<Taps>& taps, const Tensor& out);

}  // namespace foothill
