#include "plan/runner.h"

#include <algorithm>
#include <map>

#include "base/bytes.h"
#include "base/overlap.h"

namespace foothill {
namespace {

// A primitive that takes strides can repeat an element itself, so a broadcast is copied only once.
TensorView WithoutRepeats(TensorView view, const Primitive& primitive) {
  for (size_t i = 0; i < view.rank && TakesStrides(primitive); ++i) {
    if (view.strides[i] == 0) view.dims[i] = 1;
  }
  return view;
}

// Returns a contiguous stand-in at `room`, or in new memory if that is null.
TensorView StandInFor(const TensorView& real, const Primitive& primitive, Access access,
                      uint8_t* room, StepRunner& runner) {
  const TensorView distinct = WithoutRepeats(real, primitive);
  const TensorView stand_in = distinct.ContiguousAt(
      room != nullptr ? room : runner.Allocate(static_cast<size_t>(distinct.Bytes())));
  if (access != Access::kWrite) runner.Copy(distinct, stand_in);
  return stand_in.BroadcastTo(real.shape());
}

// The views that a plan's steps write in its arguments, in the order of their addresses.
class ArgumentWrites {
 public:
  explicit ArgumentWrites(const Plan& plan) {
    for (const Plan::Step& step : plan.steps()) {
      for (size_t i = 0; i < step.count; ++i) {
        const TensorView& view = plan.ViewsOf(step)[i];
        const Plan::Use& use = plan.UsesOf(step)[i];
        if (use.access != Access::kRead && IsOfArgument(view, use))
          writes_.push_back({&step, &view, use.buffer, BeginOf(view), EndOf(view)});
      }
    }
    std::ranges::sort(writes_, {}, &Written::begin);
    for (size_t i = 1; i < writes_.size(); ++i)
      writes_[i].highest_end = std::max(writes_[i].highest_end, writes_[i - 1].highest_end);
  }

  // Whether an earlier step overwrites some of that view through another argument.
  bool Spoil(const Plan::Step& step, const TensorView& view, const Plan::Use& use) const {
    if (use.access != Access::kRead || !IsOfArgument(view, use)) return false;
    auto write = std::ranges::lower_bound(writes_, EndOf(view), {}, &Written::begin);
    while (write != writes_.begin() && (--write)->highest_end > BeginOf(view)) {
      if (write->step < &step && write->buffer != use.buffer && Overlap(*write->view, view))
        return true;
    }
    return false;
  }

 private:
  struct Written {
    const Plan::Step* step;
    const TensorView* view;
    Buffer buffer;
    uintptr_t begin;
    uintptr_t highest_end;  // of this write and those before it in the list
  };

  static bool IsOfArgument(const TensorView& view, const Plan::Use& use) {
    return use.buffer.kind == Buffer::Kind::kArgument && view.Count() != 0;
  }
  static uintptr_t BeginOf(const TensorView& view) {
    return AddressOf(view.storage + view.Reach().begin);
  }
  static uintptr_t EndOf(const TensorView& view) {
    return AddressOf(view.storage + view.Reach().end);
  }

  std::vector<Written> writes_;
};

// Copies of inputs that were made before the first step, by the operand's position in the plan.
using Snapshots = std::map<size_t, TensorView>;

Snapshots SnapshotsFor(const Plan& plan, StepRunner& runner) {
  Snapshots snapshots;
  const ArgumentWrites writes(plan);
  for (const Plan::Step& step : plan.steps()) {
    for (size_t i = 0; i < step.count; ++i) {
      const TensorView& view = plan.ViewsOf(step)[i];
      if (writes.Spoil(step, view, plan.UsesOf(step)[i])) {
        snapshots[step.first + i] =
            StandInFor(view, step.primitive, Access::kRead, nullptr, runner);
      }
    }
  }
  return snapshots;
}

void RunStep(const Plan& plan, const Plan::Step& step, const Snapshots& snapshots,
             uint8_t* workspace, StepRunner& runner) {
  const std::span<const Plan::Use> uses = plan.UsesOf(step);
  SmallVector<TensorView, 4> views;
  for (size_t i = 0; i < step.count; ++i) {
    const auto snapshot = snapshots.find(step.first + i);
    TensorView& view =
        views.emplace_back(snapshot != snapshots.end() ? snapshot->second : plan.ViewsOf(step)[i]);
    if (uses[i].buffer.kind == Buffer::Kind::kTemporary)
      view.storage = plan.RoomOf(uses[i].buffer.index, workspace).data();
  }
  BoundStep bound{step.primitive, views, uses};
  if (step.scratch != kNoIndex) bound.scratch = plan.RoomOf(step.scratch, workspace);

  std::vector<std::pair<size_t, TensorView>> to_copy_back;
  for (size_t i = 0; i < step.count; ++i) {
    const bool is_reserved = uses[i].stand_in != kNoIndex;
    if (views[i].Count() == 0 || (!is_reserved && runner.CanUse(bound, i))) continue;
    if (uses[i].access != Access::kRead) to_copy_back.emplace_back(i, views[i]);
    uint8_t* room = is_reserved ? plan.RoomOf(uses[i].stand_in, workspace).data() : nullptr;
    views[i] = StandInFor(views[i], step.primitive, uses[i].access, room, runner);
  }
  runner.Run(bound);
  for (const auto& [i, real] : to_copy_back) runner.Copy(views[i], real);
}

// Most calls are one step on the caller's own tensors.
bool TryAsItIs(const Plan& plan, StepRunner& runner) {
  if (plan.steps().size() != 1 || plan.workspace_bytes() + plan.private_bytes() != 0) return false;
  const Plan::Step& step = plan.steps().front();
  const BoundStep bound{step.primitive, plan.ViewsOf(step), plan.UsesOf(step)};
  for (size_t i = 0; i < step.count; ++i) {
    if (!runner.CanUse(bound, i)) return false;
  }
  runner.Run(bound);
  return true;
}

}  // namespace

void RunPlan(const Plan& plan, uint8_t* workspace, StepRunner& runner) {
  if (TryAsItIs(plan, runner)) return;
  if (plan.private_bytes() != 0) workspace = runner.Allocate(plan.private_bytes());
  const Snapshots snapshots =
      plan.aliasing() == Plan::Aliasing::kSeesOldValues ? SnapshotsFor(plan, runner) : Snapshots();
  for (const Plan::Step& step : plan.steps()) RunStep(plan, step, snapshots, workspace, runner);
}

}  // namespace foothill
