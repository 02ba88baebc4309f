// One step of an LSTM or a GRU, and its gradient. Each tensor has a row for each sample.
#pragma once

#include <cmath>

#include "ops/recurrent/rows.h"
#include "ops/routine.h"
#include "ops/term.h"

namespace foothill {

inline float Logistic(float x) { return 1 / (1 + std::exp(-x)); }

struct Cell {
  // `old` is the cell state of an LSTM, and the hidden state of a GRU. `saved` has four gates.
  void AddStep(Plan& plan, const Tensor& from_input, const Tensor& from_hidden,
               const Tensor& hidden, const Tensor& state) const {
    AddRoutine(
        plan, old.dims[0],
        {Read(from_input), Read(from_hidden), Read(old), Write(hidden), Write(state), Write(saved)},
        [lstm = is_lstm](Given<float> x, Given<float> h, Given<float> before, Each<float> out,
                         Each<float> after, Each<float> gates) {
          for (size_t i = 0, n = out.size(); i < n; ++i) {
            const float first = gates[i] = Logistic(x[i] + h[i]);
            const float second = gates[n + i] = Logistic(x[n + i] + h[n + i]);
            const float fresh = gates[2 * n + i] =
                std::tanh(x[2 * n + i] + (lstm ? 1 : first) * h[2 * n + i]);
            gates[3 * n + i] = lstm ? Logistic(x[3 * n + i] + h[3 * n + i]) : h[2 * n + i];
            after[i] = second * before[i] + (lstm ? first : 1 - second) * fresh;
            out[i] = lstm ? gates[3 * n + i] * std::tanh(after[i]) : after[i];
          }
        });
  }

  // The gradients by the new hidden state and the new state become those by the sums and by `old`.
  void AddGradient(Plan& plan, const Tensor& by_hidden, const Tensor& by_state,
                   const Tensor& by_input_sums, const Tensor& by_hidden_sums,
                   const Tensor& by_old) const {
    AddRoutine(
        plan, old.dims[0],
        {Read(by_hidden), Read(by_state), Read(old), Read(saved), Write(by_input_sums),
         Write(by_hidden_sums), Write(by_old)},
        [lstm = is_lstm](Given<float> dh, Given<float> dc, Given<float> before, Given<float> gates,
                         Each<float> dx, Each<float> dsums, Each<float> dold) {
          for (size_t i = 0, n = before.size(); i < n; ++i) {
            const float first = gates[i];
            const float second = gates[n + i];
            const float fresh = gates[2 * n + i];
            const float last = gates[3 * n + i];
            float g = dh[i];
            if (lstm) {
              const float squashed = std::tanh(second * before[i] + first * fresh);
              dsums[3 * n + i] = dx[3 * n + i] = g * squashed * last * (1 - last);
              g *= last * (1 - squashed * squashed);
            }
            g += dc[i];
            dx[2 * n + i] = g * (lstm ? first : 1 - second) * (1 - fresh * fresh);
            dsums[2 * n + i] = dx[2 * n + i] * (lstm ? 1 : first);
            dsums[i] = dx[i] = (lstm ? g * fresh : dx[2 * n + i] * last) * first * (1 - first);
            dsums[n + i] = dx[n + i] = g * (before[i] - (lstm ? 0 : fresh)) * second * (1 - second);
            dold[i] = g * second;
          }
        });
  }

  bool is_lstm;
  Tensor old;
  Tensor saved;
};

// Returns the tensor, or zeros of that shape if it is null.
inline Tensor OrZeros(Plan& plan, const Tensor* tensor, std::span<const int64_t> shape) {
  return tensor != nullptr ? *tensor : Expanded(plan.Number(ACL_FLOAT, 0), shape);
}

inline Shape GatesShape(const Argument& cx) {
  RequireRank(cx, 2, 2);
  return {cx.dims[0], CheckedProduct(4, cx.dims[1])};
}

inline void Infer(const ThnnFusedLstmCellArguments& args, Outputs& outputs) {
  for (const Argument* sums : {&args.inputGates, &args.hiddenGates})
    RequireShape(*sums, GatesShape(args.cx), "four for each of cx");
  for (const Argument* bias : {args.inputBias, args.hiddenBias}) {
    if (bias != nullptr) RequireShape(*bias, args.inputGates.shape().last(1), "one for each gate");
  }
  outputs.Like(args.hy, args.cx);
  outputs.Like(args.cy, args.cx);
  outputs.Like(args.storage, args.inputGates);
}

inline void Build(const ThnnFusedLstmCellArguments& args, Plan& plan) {
  const auto sum = [&](const Tensor& gates, const Tensor* bias) {
    return (Term(plan, gates) + Term(plan, OrZeros(plan, bias, {}))).Value();
  };
  Cell{true, args.cx, args.storage}.AddStep(plan, sum(args.inputGates, args.inputBias),
                                            sum(args.hiddenGates, args.hiddenBias), args.hy,
                                            args.cy);
}

inline void Infer(const ThnnFusedLstmCellBackwardArguments& args, Outputs& outputs) {
  RequireShape(args.gates, GatesShape(args.cx), "four for each of cx");
  for (const Argument* given : {args.gradHy, args.gradCy}) {
    if (given != nullptr) RequireShapeOf(*given, args.cx);
  }
  outputs.Like(args.gradGates, args.gates);
  outputs.Like(args.gradCx, args.cx);
  ExpectIfWanted(outputs, args.gradBias, {args.hasBias}, 0, args.gates.shape().last(1),
                 args.cx.dtype);
}

inline void Build(const ThnnFusedLstmCellBackwardArguments& args, Plan& plan) {
  const Tensor wide = plan.PrivateTemporary(ACL_FLOAT, args.gates.shape());
  Cell{true, args.cx, args.gates}.AddGradient(plan, OrZeros(plan, args.gradHy, args.cx.shape()),
                                              OrZeros(plan, args.gradCy, args.cx.shape()),
                                              args.gradGates, wide, args.gradCx);
  if (args.hasBias) Term(plan, wide).Reduce(1).Store(args.gradBias);
}

}  // namespace foothill
