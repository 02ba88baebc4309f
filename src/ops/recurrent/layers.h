// Infer and Build for whole layers of recurrent cells.
#pragma once

#include "ops/recurrent/cells.h"

namespace foothill {

// A run is one direction of one layer. Its tensors have time first, in the order that it takes.
class Recurrence {
 public:
  template <class Args>
  explicit Recurrence(const Args& args)
      : input_(args.input),
        params_(args.params),
        layers_(args.numLayers),
        ways_(args.bidirectional ? 2 : 1),
        has_biases_(args.hasBiases),
        is_batch_first_(args.batchFirst),
        is_lstm_(!NameHas<Args>("GRU")) {
    RefuseUnbuilt({args.batchSizes});
    if constexpr (requires { args.dropout; }) {
      if (args.train && args.dropout != 0 && layers_ > 1)
        FailInvalid("dropout between layers is not built in Foothill");
    }
    if constexpr (NameHas<Args>("GRU")) {
      states_ = {&args.hx, 1};
    } else {
      RequireWithin("the length of hx", std::ssize(args.hx), 2, 2);
      states_ = args.hx;
    }
    Check();
  }

  Shape OutputShape() const { return {input_.dims[0], input_.dims[1], ways_ * width()}; }
  const Argument& state() const { return states_[0]; }

  void AddForward(Plan& plan) {
    Tensor x = TimeFirst(input_);
    for (int64_t layer = 0; layer < layers_; ++layer) {
      const Tensor y =
          plan.PrivateTemporary(ACL_FLOAT, Shape{x.dims[0], x.dims[1], ways_ * width()});
      for (int64_t way = 0; way < ways_; ++way) {
        AddRun(plan, InOrder(x, way));
        plan.Copy(Narrowed(runs_.back().hidden, 0, 1, x.dims[0]), PartOfOutput(y, way));
      }
      x = y;
    }
    output_ = x;
  }

  void StoreResults(Plan& plan, const Tensor& output, const Tensor& hy, const Tensor* cy) const {
    plan.Copy(output_, TimeFirst(output));
    for (int64_t i = 0; const Run& run : runs_) {
      plan.Copy(Selected(run.hidden, 0, output_.dims[0]), Selected(hy, 0, i));
      if (cy != nullptr) plan.Copy(Selected(run.state, 0, output_.dims[0]), Selected(*cy, 0, i));
      ++i;
    }
  }

  struct Gradients {
    const Tensor* output;
    const Tensor* hy;
    const Tensor* cy;
    const Tensor& input;
    const Tensor& hx;
    const Tensor* cx;
    std::span<const Argument> params;
  };

  void AddBackward(Plan& plan, const Gradients& by) const {
    Tensor above = TimeFirst(OrZeros(plan, by.output, OutputShape()));
    for (int64_t layer = layers_; layer-- > 0;) {
      Tensor below = kAbsent;
      for (int64_t way = 0; way < ways_; ++way) {
        const int64_t run = layer * ways_ + way;
        const Tensor sums = InOrder(AddRunBackward(plan, run, PartOfOutput(above, way), by), way);
        const Tensor total = plan.PrivateTemporary(ACL_FLOAT, runs_[run].x.shape());
        AddGemm(plan, sums, Parameters(params_, run)[0], below, total);
        below = total;
      }
      above = below;
    }
    plan.Copy(above, TimeFirst(by.input));
  }

 private:
  // The states have one step more than the input, as they begin with the given ones.
  struct Run {
    Tensor x;
    Tensor hidden;
    Tensor state;
    Tensor saved;
  };

  int64_t width() const { return state().dims[2]; }
  int64_t gates() const { return CheckedProduct(is_lstm_ ? 4 : 3, width()); }
  Tensor TimeFirst(const Tensor& tensor) const {
    return is_batch_first_ ? Transposed(tensor, 0, 1) : tensor;
  }
  static Tensor InOrder(const Tensor& tensor, int64_t way) {
    return way == 0 ? tensor : Flipped(tensor, 0);
  }
  Tensor PartOfOutput(const Tensor& y, int64_t way) const {
    return InOrder(Narrowed(y, 2, way * width(), width()), way);
  }
  std::span<const Argument> Parameters(std::span<const Argument> all, int64_t run) const {
    return has_biases_ ? all.subspan(4 * run, 4) : all.subspan(2 * run, 2);
  }
  Cell CellAt(const Run& run, int64_t step) const {
    return {is_lstm_, Selected(run.state, 0, step), Selected(run.saved, 0, step)};
  }

  void Check() const {
    RequireRank(input_, 3, 3);
    RequireWithin("the length of a sequence", TimeFirst(input_).dims[0], 1, 1 << 20);
    RequireWithin("numLayers", layers_, 1, INT32_MAX);
    const int64_t count = layers_ * ways_ * (has_biases_ ? 4 : 2);
    RequireWithin("the length of params", std::ssize(params_), count, count);
    for (const Argument& each : states_)
      RequireShape(each, Shape{layers_ * ways_, TimeFirst(input_).dims[1], width()},
                   "a row for each run and sample");
    for (int64_t run = 0; run < layers_ * ways_; ++run) {
      const std::array<Shape, 4> shapes = {
          {{gates(), run < ways_ ? input_.dims[2] : ways_ * width()},
           {gates(), width()},
           {gates()},
           {gates()}}};
      for (size_t i = 0; const Argument& each : Parameters(params_, run))
        RequireShape(each, shapes[i++], "to suit input and hx");
    }
  }

  void AddRun(Plan& plan, const Tensor& x) {
    const int64_t number = std::ssize(runs_);
    const std::span<const Argument> own = Parameters(params_, number);
    const auto room = [&](int64_t steps, int64_t length) {
      return plan.PrivateTemporary(ACL_FLOAT, Shape{steps, x.dims[1], length});
    };
    const int64_t steps = x.dims[0];
    const Run& run = runs_.emplace_back(
        Run{x, room(steps + 1, width()), room(steps + 1, width()), room(steps, 4 * width())});
    plan.Copy(Selected(states_.front(), 0, number), Selected(run.hidden, 0, 0));
    plan.Copy(Selected(states_.back(), 0, number), Selected(run.state, 0, 0));
    const Tensor from_input = room(steps, gates());
    const Tensor from_hidden = Selected(room(1, gates()), 0, 0);
    AddGemm(plan, x, Transposed(own[0], 0, 1), has_biases_ ? own[2] : kAbsent, from_input);
    for (int64_t step = 0; step < steps; ++step) {
      AddGemm(plan, Selected(run.hidden, 0, step), Transposed(own[1], 0, 1),
              has_biases_ ? own[3] : kAbsent, from_hidden);
      CellAt(run, step).AddStep(plan, Selected(from_input, 0, step), from_hidden,
                                Selected(run.hidden, 0, step + 1),
                                Selected(run.state, 0, step + 1));
    }
  }

  // Returns the gradient by the sums that come from the run's input.
  Tensor AddRunBackward(Plan& plan, int64_t number, const Tensor& by_output,
                        const Gradients& by) const {
    const Run& run = runs_[number];
    const int64_t steps = run.x.dims[0];
    const Shape all_sums{steps, run.x.dims[1], gates()};
    const std::array sums = {plan.PrivateTemporary(ACL_FLOAT, all_sums),
                             plan.PrivateTemporary(ACL_FLOAT, all_sums)};
    const auto last = [&](const Tensor* given) {
      return Term(plan, Selected(OrZeros(plan, given, state().shape()), 0, number));
    };
    Term by_hidden = last(by.hy);
    Term by_state = last(by.cy);
    for (int64_t step = steps; step-- > 0;) {
      const Term by_old(plan, plan.PrivateTemporary(ACL_FLOAT, state().shape().last(2)));
      CellAt(run, step).AddGradient(
          plan, (by_hidden + by_old.Of(Selected(by_output, 0, step))).Value(), by_state.Value(),
          Selected(sums[0], 0, step), Selected(sums[1], 0, step), by_old.Value());
      by_state = by_old;
      by_hidden = by_old.Of(plan.PrivateTemporary(ACL_FLOAT, state().shape().last(2)));
      AddGemm(plan, Selected(sums[1], 0, step), Parameters(params_, number)[1], kAbsent,
              by_hidden.Value());
    }
    plan.Copy((is_lstm_ ? by_hidden : by_hidden + by_state).Value(), Selected(by.hx, 0, number));
    if (is_lstm_) plan.Copy(by_state.Value(), Selected(*by.cx, 0, number));
    const auto rows = [&](const Tensor& tensor) {
      return Reshaped(plan, tensor, Shape{steps * tensor.dims[1], tensor.dims[2]});
    };
    const std::span<const Argument> own = Parameters(by.params, number);
    for (const size_t i : {0, 1}) {
      AddGemm(plan, Transposed(rows(sums[i]), 0, 1),
              rows(i == 0 ? run.x : Narrowed(run.hidden, 0, 0, steps)), kAbsent, own[i]);
      if (has_biases_) Term(plan, sums[i]).Reduce(DimensionsFrom(0, 2)).Store(&own[2 + i]);
    }
    return sums[0];
  }

  const Argument& input_;
  std::span<const Argument> params_;
  std::span<const Argument> states_;
  int64_t layers_;
  int64_t ways_;
  bool has_biases_;
  bool is_batch_first_;
  bool is_lstm_;
  std::vector<Run> runs_;
  Tensor output_;
};

template <OneOf<LSTMArguments, GRUArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Recurrence all(args);
  AcceptOutputs(args.all, outputs);
  RequireShape(args.output, all.OutputShape(), "a row for each of input");
  RequireShapeOf(args.hy, all.state());
  if constexpr (requires { args.cy; }) RequireShapeOf(args.cy, all.state());
}

template <OneOf<LSTMArguments, GRUArguments> Args>
void Build(const Args& args, Plan& plan) {
  Recurrence all(args);
  all.AddForward(plan);
  const Tensor* cy = nullptr;
  if constexpr (requires { args.cy; }) cy = &args.cy;
  all.StoreResults(plan, args.output, args.hy, cy);
}

template <OneOf<LstmBackwardArguments, GRUBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Recurrence all(args);
  if (args.dy != nullptr) RequireShape(*args.dy, all.OutputShape(), "a row for each of input");
  if (args.dh != nullptr) RequireShapeOf(*args.dh, all.state());
  if constexpr (requires { args.dc; }) {
    if (args.dc != nullptr) RequireShapeOf(*args.dc, all.state());
    outputs.Like(args.dcPrev, all.state());
  }
  outputs.Like(args.dx, args.input);
  outputs.Like(args.dhPrev, all.state());
  RequireWithin("the length of dparams", std::ssize(args.dparams), std::ssize(args.params),
                std::ssize(args.params));
  for (size_t i = 0; i < args.params.size(); ++i) outputs.Like(args.dparams[i], args.params[i]);
}

template <OneOf<LstmBackwardArguments, GRUBackwardArguments> Args>
void Build(const Args& args, Plan& plan) {
  Recurrence::Gradients by{args.dy, args.dh, nullptr, args.dx, args.dhPrev, nullptr, args.dparams};
  if constexpr (requires { args.dc; }) {
    by.cy = args.dc;
    by.cx = &args.dcPrev;
  }
  Recurrence all(args);
  all.AddForward(plan);
  all.AddBackward(plan, by);
}

}  // namespace foothill
