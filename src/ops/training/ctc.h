// Infer and Build for the loss of connectionist temporal classification.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/routine.h"
#include "ops/training/rows.h"

namespace foothill {

// The ways to spell one sample's target in time. Its states are the labels, with blanks around
// them.
class Alignments {
 public:
  // `spec` has the place of the sample's target, that target's length, and the input's length.
  Alignments(Given<double> logs, int64_t classes, Given<int64_t> targets, Given<int64_t> spec,
             int64_t blank)
      : logs_(logs), classes_(classes), steps_(spec[2]), states_{blank} {
    for (const int64_t label : targets.subspan(spec[0], spec[1])) {
      RequireIndex(label, classes);
      states_.insert(states_.end(), {label, blank});
    }
  }

  int64_t steps() const { return steps_; }
  int64_t width() const { return std::ssize(states_); }
  int64_t ClassOf(int64_t state) const { return states_[state]; }

  // Returns the logarithm of the chance of each state at each step, from the start or from the end.
  std::vector<double> Paths(bool from_end) const {
    std::vector<double> paths(steps_ * width());
    const int64_t way = from_end ? -1 : 1;
    for (int64_t turn = 0; turn < steps_; ++turn) {
      const int64_t step = from_end ? steps_ - 1 - turn : turn;
      for (int64_t done = 0; done < width(); ++done) {
        const int64_t state = from_end ? width() - 1 - done : done;
        double sum = turn == 0 && done < 2 ? 0 : -INFINITY;
        for (int64_t jump = 0; turn > 0 && jump <= std::min<int64_t>(done, 2); ++jump) {
          const int64_t from = state - way * jump;
          if (jump < 2 || states_[from] != states_[state])
            sum = LogSum(sum, paths[(step - way) * width() + from]);
        }
        paths[step * width() + state] = sum + logs_[step * classes_ + states_[state]];
      }
    }
    return paths;
  }

  double Loss(const std::vector<double>& forwards) const {
    if (steps_ == 0) return width() == 1 ? 0 : INFINITY;
    return -LogSum(forwards.back(), width() > 1 ? forwards[forwards.size() - 2] : -INFINITY);
  }

 private:
  static double LogSum(double a, double b) {
    return a == b && std::isinf(a) ? a : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
  }

  Given<double> logs_;
  int64_t classes_;
  int64_t steps_;
  std::vector<int64_t> states_;
};

// Returns the scores as (batch, time, classes).
inline Tensor BySample(const Tensor& scores) {
  return scores.rank == 2 ? Inserted(scores, 0) : Transposed(scores, 0, 1);
}

// Checks the lengths, and returns each sample's spec. The targets are rows, or follow each other.
template <class Args>
std::vector<int64_t> SpecsOf(const Args& args) {
  RequireRank(args.logProbs, 2, 3);
  RequireRank(args.targets, 1, 2);
  const Tensor scores = BySample(args.logProbs);
  const int64_t batch = scores.dims[0];
  RequireWithin("blank", args.blank, 0, scores.dims[2] - 1);
  RequireWithin("the length of inputLengths", std::ssize(args.inputLengths), batch, batch);
  RequireWithin("the length of targetLengths", std::ssize(args.targetLengths), batch, batch);
  const bool has_rows = args.targets.rank == 2;
  if (has_rows) RequireWithin("the number of rows of targets", args.targets.dims[0], batch, batch);
  std::vector<int64_t> specs;
  for (int64_t i = 0, place = 0; i < batch; ++i) {
    const int64_t length = args.targetLengths[i];
    RequireWithin("an input's length", args.inputLengths[i], 0, scores.dims[1]);
    RequireWithin("a target's length", length, 0,
                  has_rows ? args.targets.dims[1] : args.targets.dims[0] - place);
    specs.insert(specs.end(), {place, length, args.inputLengths[i]});
    place += has_rows ? args.targets.dims[1] : length;
  }
  return specs;
}

inline void Infer(const CtcLossArguments& args, Outputs& outputs) {
  SpecsOf(args);
  const Tensor scores = BySample(args.logProbs);
  outputs.Shaped(&args.loss, Shape{scores.dims[0]}, scores.dtype);
  outputs.Accept(args.logAlpha);
  int64_t width = args.logAlpha.dims[2];
  for (const int64_t length : args.targetLengths) width = std::max(width, 2 * length + 1);
  RequireShape(args.logAlpha, Shape{scores.dims[0], scores.dims[1], width},
               "with room for each state at each step");
}

inline void Build(const CtcLossArguments& args, Plan& plan) {
  const Tensor scores = BySample(args.logProbs);
  AddRoutine(plan, scores.dims[0],
             {Read(scores), Read(args.targets), Read(plan.Constant(ACL_INT64, SpecsOf(args))),
              Write(args.loss), Write(args.logAlpha)},
             [classes = scores.dims[2], blank = args.blank, room = args.logAlpha.dims[2]](
                 Given<double> logs, Whole<int64_t> targets, Given<int64_t> spec, Each<double> loss,
                 Each<double> alphas) {
               const Alignments all(logs, classes, targets, spec, blank);
               const std::vector<double> forwards = all.Paths(false);
               loss[0] = all.Loss(forwards);
               std::ranges::fill(alphas, -INFINITY);
               for (int64_t step = 0; step < all.steps(); ++step)
                 std::copy_n(&forwards[step * all.width()], all.width(), &alphas[step * room]);
             });
}

inline void Infer(const CtcLossBackwardArguments& args, Outputs& outputs) {
  SpecsOf(args);
  RequireCount(&args.gradOut, std::ssize(args.inputLengths), "one for each sample");
  outputs.Like(args.out, args.logProbs);
}

// As in PyTorch, this is the gradient by the scores that the logarithms were normalised from.
inline void Build(const CtcLossBackwardArguments& args, Plan& plan) {
  const Tensor scores = BySample(args.logProbs);
  AddRoutine(plan, scores.dims[0],
             {Read(args.gradOut), Read(scores), Read(args.targets),
              Read(plan.Constant(ACL_INT64, SpecsOf(args))), Write(BySample(args.out))},
             [classes = scores.dims[2], blank = args.blank, forgives = args.zeroInfinity](
                 Given<double> g, Given<double> logs, Whole<int64_t> targets, Given<int64_t> spec,
                 Each<double> out) {
               const Alignments all(logs, classes, targets, spec, blank);
               const std::vector<double> forwards = all.Paths(false);
               const std::vector<double> backwards = all.Paths(true);
               const double loss = all.Loss(forwards);
               if (forgives && std::isinf(loss)) return;
               for (int64_t i = 0; i < all.steps() * classes; ++i)
                 out[i] = std::isinf(loss) ? NAN : g[0] * std::exp(logs[i]);
               for (int64_t i = 0; i < std::ssize(forwards); ++i) {
                 const int64_t at = i / all.width() * classes + all.ClassOf(i % all.width());
                 out[at] -= g[0] * std::exp(forwards[i] + backwards[i] + loss - logs[at]);
               }
             });
}

}  // namespace foothill
