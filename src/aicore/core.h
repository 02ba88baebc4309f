// A virtual vector core: the state that one block's instructions work on.
#pragma once

#include <array>
#include <csetjmp>

#include "aicore/events.h"
#include "aicore/fault.h"
#include "aicore/grid.h"
#include "aicore/memory/global_memory.h"
#include "aicore/memory/unified_buffer.h"

namespace foothill::aicore {

inline constexpr int64_t kEventIds = 8;

// The state that each block starts with.
struct BlockState {
  isa::Registers registers;
  isa::Lanes mask{isa::Lanes::Form::kBits, ~uint64_t{0}, ~uint64_t{0}};
  bool mask_counts = false;
  isa::Atomic atomic = isa::Atomic::kNone;
  isa::Element atomic_element;
  float cast_scale = 1;
  uint64_t last_sum = 0;
  isa::Extreme last_extreme;
  isa::MrgSortResult last_merge;
  std::array<int32_t, 8 * 8 * kEventIds> flags{};  // sets not yet waited for, by pipes and id
};

class Core final : public Referee {
 public:
  explicit Core(Grid& grid);

  // Returns false if the block was stopped.
  bool RunBlock(int64_t block);

  // Returns the core that this thread is running a block on, or null.
  static Core* Current();

  Grid& grid() const { return grid_; }
  const Kernel& kernel() const { return grid_.kernel(); }
  Events& events() { return events_; }
  const Events& events() const { return events_; }
  UnifiedBuffer& ub() { return ub_; }
  GlobalMemory& gm() { return gm_; }
  BlockState& state() { return state_; }
  int64_t block() const { return block_; }
  int64_t step() const { return step_; }  // instructions so far in this block
  const isa::Call& call() const { return call_; }
  isa::Pipe pipe() const { return pipe_; }

  bool Waives(Kind kind) const override;

  // The finding is reported at the current instruction, unless it is waived there.
  void Report(Severity severity, const Fault& fault) const;

  // A block that keeps coming back to one address may be waiting for another, so it gives way.
  void NoteGmRead(const void* address);
  void NoteGmWrite() { polling_.progressed = true; }

  // Runs an instruction of the current block. A fault leaves the kernel by longjmp, since an
  // exception could be caught there, or hit a noexcept destructor and end the process. A fault
  // that is waived ends only the instruction, whose result is then zero.
  template <class Body>
  static auto Execute(const isa::Call& call, isa::Pipe pipe, const Body& body) {
    using Result = std::invoke_result_t<Body, Core&>;
    Core& core = Require(call);
    try {
      if (core.grid_.IsStopping()) throw Abandoned{};
      core.call_ = call;
      core.pipe_ = pipe;
      ++core.step_;
      core.polling_.progressed |= pipe == isa::Pipe::kVector;
      return body(core);
    } catch (const Fault& fault) {
      if (core.Waives(fault.kind)) return Result();
      core.failure_ = std::current_exception();
    } catch (...) {
      core.failure_ = std::current_exception();
    }
    std::longjmp(core.exit_, 1);
  }

  // Ends the current block after a waived fault, in a place from which no code goes on.
  [[noreturn]] static void Leave();

  // A reference or a pointer whose place was waived leads here.
  void* Nowhere(int64_t bytes);

 private:
  struct Polling {
    const void* first = nullptr;
    int64_t returns = 0;  // how often the block has come back to that address
    int64_t reads = 0;
    bool progressed = true;
  };

  static Core& Require(const isa::Call& call);
  void RunBody();
  void ReportFailure();
  void DescribeCrash(Finding& crash) const;

  Grid& grid_;
  Events events_;
  UnifiedBuffer ub_;
  GlobalMemory gm_;
  BlockState state_;
  Polling polling_;
  int64_t block_ = 0;
  int64_t step_ = 0;
  isa::Call call_{"", isa::Here()};
  isa::Pipe pipe_ = isa::Pipe::kScalar;
  std::exception_ptr failure_;
  std::jmp_buf exit_{};
  std::list<std::vector<uint8_t>> nowhere_;  // earlier ones stay, as pointers to them may
};

}  // namespace foothill::aicore
