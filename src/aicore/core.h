// A virtual core: the state that its instructions work on.
#pragma once

#include <array>
#include <csetjmp>

#include "aicore/events.h"
#include "aicore/fault.h"
#include "aicore/grid.h"
#include "aicore/memory/global_memory.h"
#include "aicore/memory/local_memory.h"

namespace foothill::aicore {

inline constexpr int64_t kEventIds = 8;

// The state that a core starts each block with.
struct BlockState {
  isa::Registers registers;
  isa::Lanes mask{isa::Lanes::Form::kBits, ~uint64_t{0}, ~uint64_t{0}};
  bool mask_counts = false;
  isa::Atomic atomic = isa::Atomic::kNone;
  isa::Element atomic_element;
  float cast_scale = 1;
  isa::Hf32 hf32 = isa::Hf32::kOff;
  bool has_retired = false;
  int64_t requests = 0;  // to the cube core that serves this one
  uint64_t last_sum = 0;
  isa::Extreme last_extreme;
  isa::MrgSortResult last_merge;
  std::array<int32_t, 8 * 8 * kEventIds> flags{};  // sets not yet waited for, by pipes and id
};

class Core final : public Referee {
 public:
  explicit Core(Grid& grid);

  // Runs the kernel as the launch's core of this number. Returns false if it was stopped.
  bool Run(int64_t number);

  // Returns the core that this thread is running a kernel on, or null.
  static Core* Current();

  Grid& grid() const { return grid_; }
  const Kernel& kernel() const { return grid_.kernel(); }
  Events& events() { return events_; }
  const Events& events() const { return events_; }
  LocalMemory& local() { return local_; }
  GlobalMemory& gm() { return gm_; }
  BlockState& state() { return state_; }
  const BlockState& state() const { return state_; }
  const Layout& layout() const { return grid_.layout(); }
  int64_t number() const { return number_; }
  int64_t block() const { return layout().BlockOf(number_); }
  Units units() const { return units_; }
  int64_t step() const { return step_; }  // instructions so far in this block
  const isa::Call& call() const { return call_; }
  isa::Pipe pipe() const { return pipe_; }

  bool Waives(Kind kind) const override;

  // The finding is reported at the current instruction, unless it is waived there.
  void Report(Severity severity, const Fault& fault) const { ReportAt(call_, severity, fault); }
  void ReportAt(const isa::Call& call, Severity severity, const Fault& fault) const;

  // On a core without such a unit, this ends the instruction, which then does nothing, as on an
  // NPU.
  void Require(Units needed) const {
    if (!Overlap(needed, units_)) SkipInstruction(needed);
  }

  // The instruction runs on the pipe of this route. It is a fault if the product has none.
  void TakeRoute(const isa::Endpoint& from, const isa::Endpoint& to);
  void TakePipe(isa::Pipe pipe) { pipe_ = pipe; }

  // Each vector core has a server of its own, which stands for its block's cube core as that works
  // for it. So no result or finding depends on which of the two vector cores asks first.
  Core& Server();
  Core* client() const { return client_; }  // null unless this is a server
  void MakeCurrent();

  // A block that keeps coming back to one address may be waiting for another, so it gives way.
  void NoteGmRead(const void* address);
  void NoteGmWrite() { polling_.progressed = true; }

  // Writes the bytes, or combines them with those in GM if an atomic mode is set.
  void SendToGm(const void* address, const uint8_t* from, int64_t bytes);

  // Runs an instruction of the current block. A fault leaves the kernel by longjmp, since an
  // exception could be caught there, or hit a noexcept destructor and end the process. A fault
  // that is waived ends only the instruction, whose result is then zero.
  template <class Body>
  static auto Execute(const isa::Call& call, isa::Pipe pipe, const Body& body) {
    using Result = std::invoke_result_t<Body, Core&>;
    Core& core = Running(call);
    try {
      if (core.grid_.IsStopping()) throw Abandoned{};
      core.call_ = call;
      core.pipe_ = pipe;
      ++core.step_;
      if (pipe == isa::Pipe::kVector || pipe == isa::Pipe::kCube) {
        core.polling_.progressed = true;
        core.Require(pipe == isa::Pipe::kVector ? Units::kVector : Units::kCube);
      }
      return body(core);
    } catch (const Skipped&) {
      return Result();
    } catch (const Fault& fault) {
      if (core.Waives(fault.kind)) return Result();
      core.failure_ = std::current_exception();
    } catch (...) {
      core.failure_ = std::current_exception();
    }
    Leave();
  }

  // Ends the current core's run, in a place from which no code goes on.
  [[noreturn]] static void Leave();

  // A reference or a pointer whose place was waived leads here.
  void* Nowhere(int64_t bytes);

 private:
  struct Skipped {};

  struct Polling {
    const void* first = nullptr;
    int64_t returns = 0;  // how often the block has come back to that address
    int64_t reads = 0;
    bool progressed = true;
  };

  static Core& Running(const isa::Call& call);
  [[noreturn]] void SkipInstruction(Units needed) const;
  void Begin(int64_t number);
  void RunBody();
  void ReportFailure();
  void DescribeCrash(Finding& crash) const;

  Grid& grid_;
  Events events_;
  LocalMemory local_;
  GlobalMemory gm_;
  BlockState state_;
  Polling polling_;
  int64_t number_ = 0;
  Units units_ = Units::kVector;
  int64_t step_ = 0;
  isa::Call call_{"", isa::Here()};
  isa::Pipe pipe_ = isa::Pipe::kScalar;
  std::exception_ptr failure_;
  std::jmp_buf exit_{};
  std::list<std::vector<uint8_t>> nowhere_;  // earlier ones stay, as pointers to them may
  std::unique_ptr<Core> server_;
  bool is_served_ = false;  // in this block
  Core* client_ = nullptr;
  std::shared_ptr<void> listeners_;
};

}  // namespace foothill::aicore
