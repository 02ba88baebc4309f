#include "aicore/observers/pipe_race.h"

#include <bit>
#include <optional>
#include <utility>

#include "aicore/instructions.h"

namespace foothill::checks {
namespace {

// The cube unit's pipeline is about this many fractals long, so a smaller product is still in it
// when the next one starts.
constexpr int64_t kFractalsInFlight = 10;

}  // namespace

void PipeRace::On(const aicore::BlockBegan& /*event*/) {
  histories_ = {};
  busy_pipes_ = 0;
  reported_step_ = scratch_step_ = 0;
}

void PipeRace::On(const aicore::HandedOver& event) {
  for (auto& of_pipe : histories_) {
    for (History& history : of_pipe) history.stamps.Erase(event.range);
  }
}

void PipeRace::Compare(const aicore::LocalAccessed& access, isa::Pipe other,
                       aicore::Access earlier) {
  const History& history = HistoryOf(other, earlier);
  const int64_t known = clocks_.Known(core_.pipe(), other);
  std::optional<std::pair<ByteRange, Stamp>> rival;
  history.stamps.ForEach(access.range, [&](ByteRange part, const Stamp& stamp) {
    if (stamp.step > known && (!rival || stamp.step > rival->second.step)) rival = {part, stamp};
  });
  if (!rival) return;
  // Ascend's compiler puts a flag before a scalar access that needs one.
  if (core_.pipe() == isa::Pipe::kScalar && !is_strict_) return clocks_.Await(other);
  if (std::exchange(reported_step_, core_.step()) == core_.step()) return;
  const auto& [bytes, stamp] = *rival;
  const std::string_view mine = aicore::NameOf(core_.pipe());
  const std::string_view theirs = aicore::NameOf(other);
  const bool wrote = earlier == aicore::Access::kWrite;
  core_.Report(
      Severity::kError,
      {Kind::kPipeRace,
       fmt::format("{} {} bytes {} to {} on pipe {}, while pipe {} may still be {} them; nothing "
                   "orders {}_{}",
                   access.access == aicore::Access::kWrite ? "writes" : "reads",
                   aicore::NameOf(aicore::SpaceOf(bytes.begin)), aicore::OffsetOf(bytes.begin),
                   aicore::OffsetOf(bytes.end), mine, theirs, wrote ? "writing" : "reading", theirs,
                   mine),
       Note{aicore::LocationOf(stamp.call.site),
            fmt::format("{} {} them here", stamp.call.name, wrote ? "writes" : "reads")}});
}

// The vector unit starts its instructions in order, so only an earlier write can be overtaken.
void PipeRace::CompareWithinVector(const aicore::LocalAccessed& access) {
  const isa::Call& call = core_.call();
  if (core_.step() == scratch_step_ || core_.step() == reported_step_) return;
  const int64_t known = clocks_.Known(isa::Pipe::kVector, isa::Pipe::kVector);
  const Stamp* rival = nullptr;
  HistoryOf(isa::Pipe::kVector, aicore::Access::kWrite)
      .stamps.ForEach(access.range, [&](ByteRange /*part*/, const Stamp& stamp) {
        if (stamp.step <= known || stamp.step == core_.step()) return;
        // A library function has barriers of its own between its parts.
        if (stamp.call.name == call.name && stamp.call.site.line == call.site.line &&
            !aicore::InstructionNamed(call.name).IsBasic())
          return;
        rival = &stamp;
      });
  if (rival == nullptr) return;
  reported_step_ = core_.step();
  core_.Report(
      Severity::kError,
      {Kind::kPipeRace,
       fmt::format(
           "{} UB bytes {} to {}, while an earlier vector instruction may still be writing them",
           access.access == aicore::Access::kWrite ? "writes" : "reads", access.range.begin,
           access.range.end),
       Note{aicore::LocationOf(rival->call.site),
            fmt::format("{} writes them here", rival->call.name)},
       "with no automatic synchronisation, put PipeBarrier<PIPE_V>() between the two"});
}

void PipeRace::On(const aicore::LocalAccessed& access) {
  const isa::Pipe pipe = core_.pipe();
  for (uint32_t others = busy_pipes_ & ~(1U << static_cast<int>(pipe)); others != 0;
       others &= others - 1) {
    const auto other = static_cast<isa::Pipe>(std::countr_zero(others));
    const int64_t known = clocks_.Known(pipe, other);
    if (HistoryOf(other, aicore::Access::kWrite).last_step > known)
      Compare(access, other, aicore::Access::kWrite);
    if (access.access == aicore::Access::kWrite &&
        HistoryOf(other, aicore::Access::kRead).last_step > known)
      Compare(access, other, aicore::Access::kRead);
  }
  // A scalar read is over before the next instruction is issued.
  if (pipe == isa::Pipe::kScalar && (!is_strict_ || access.access == aicore::Access::kRead)) return;
  if (is_strict_ && pipe == isa::Pipe::kVector) CompareWithinVector(access);
  History& history = HistoryOf(core_.pipe(), access.access);
  history.stamps.Assign(access.range, {core_.step(), core_.call()});
  history.last_step = core_.step();
  busy_pipes_ |= 1U << static_cast<int>(pipe);
}

void PipeRace::On(const aicore::Multiplied& event) {
  const int64_t fractals = event.down * event.across;
  if (fractals >= kFractalsInFlight || event.product.start != isa::Product::Start::kResult) return;
  const int64_t address = event.product.c.address;
  const Stamp* earlier =
      HistoryOf(isa::Pipe::kCube, aicore::Access::kWrite).stamps.FirstIn({address, address + 1});
  if (earlier == nullptr || earlier->step <= clocks_.Known(isa::Pipe::kCube, isa::Pipe::kCube))
    return;
  core_.Report(Severity::kWarning,
               {Kind::kPipeRace,
                fmt::format("adds to a tile of only {} result fractals, which an earlier Mmad may "
                            "still be writing",
                            fractals),
                Note{aicore::LocationOf(earlier->call.site), "that Mmad is here"},
                "put PipeBarrier<PIPE_M>() between two Mmads to a tile of fewer than 10 fractals"});
}

}  // namespace foothill::checks
