#include "aicore/core.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/bytes.h"
#include "base/crash.h"
#include "base/settings.h"
#include "base/text.h"
#include "runtime/process.h"

// A debugger reads this to find the values of a LocalTensor.
extern "C" {
__attribute__((
    visibility("default"))) constinit thread_local const uint8_t* foothill_unified_buffer = nullptr;
}

namespace foothill::aicore {
namespace {

constexpr int64_t kReadsPerPoll = 4096;
constexpr int64_t kLeastReturns = 4;

constinit thread_local Core* current = nullptr;

// The first thing that exit does is to destroy its thread's objects, and so this one. All the
// blocks of a launch may call exit, but only one thread may go through it.
struct ExitGate {
  ExitGate() = default;
  ExitGate(const ExitGate&) = delete;
  ExitGate& operator=(const ExitGate&) = delete;

  ~ExitGate() {
    static constinit std::atomic<bool> is_taken = false;
    if (current == nullptr) return;
    while (is_taken.exchange(true)) pause();
    NoteExitFromKernel();
    current->grid().findings().PublishUnfinished();
  }
};

// The room past a memory's end, for the buffers and accesses of a kernel that is allowed to go
// there.
int64_t SlackFor(const Kernel& kernel) {
  const Settings& settings = CurrentSettings();
  const bool is_needed =
      kernel.is_users &&
      std::ranges::any_of(
          std::array{Kind::kUbBounds, Kind::kUbCapacity, Kind::kCubeBounds, Kind::kCubeCapacity},
          [&](Kind kind) { return settings.WaivesSomewhere(kind); });
  return is_needed ? int64_t{4} << 20 : 0;
}

}  // namespace

Core::Core(Grid& grid)
    : grid_(grid),
      local_(*grid.kernel().soc, SlackFor(grid.kernel()), events_, *this),
      gm_(grid.kernel().regions, events_, *this),
      listeners_(grid.Equipment(*this)) {}

Core* Core::Current() { return current; }

Core& Core::Running(const isa::Call& call) {
  if (current != nullptr) return *current;
  std::fflush(stdout);
  std::fprintf(stderr,
               "%s:%d: error: %s was called outside a kernel launch\n"
               "  help: launch the kernel with <<<>>>, ACLRT_LAUNCH_KERNEL or ICPU_RUN_KF\n",
               Printable(call.site.file).c_str(), call.site.line, call.name);
  std::abort();
}

void Core::Begin(int64_t number) {
  number_ = number;
  units_ = layout().UnitsOf(number);
  step_ = 0;
  state_ = {};
  state_.registers.system_workspace = kernel().system_workspace;
  polling_ = {};
  local_.Clear();
  events_.Announce(BlockBegan{});
}

void Core::MakeCurrent() {
  current = this;
  foothill_unified_buffer = local_.data();
}

Core& Core::Server() {
  if (server_ == nullptr) {
    server_ = std::make_unique<Core>(grid_);
    server_->client_ = this;
    server_->gm_.ShareStagingOf(gm_);
  }
  if (!std::exchange(is_served_, true)) server_->Begin(layout().Cores() + number_);
  return *server_;
}

bool Core::Run(int64_t number) {
  gm_.ClearStaging();
  Begin(number);
  thread_local const ExitGate gate;
  MakeCurrent();
  RunBody();
  Core& last = *std::exchange(current, nullptr);
  const bool finished = last.failure_ == nullptr;
  if (!finished) last.ReportFailure();
  if (std::exchange(is_served_, false)) server_->events_.Announce(BlockEnded{finished});
  events_.Announce(BlockEnded{finished});
  return finished;
}

void Core::RunBody() {
  const UsersCode users_code("kernel", kernel().name,
                             [this](Finding& crash) { DescribeCrash(crash); });
  if (setjmp(exit_) != 0) return;
  try {
    kernel().body();
  } catch (...) {
    MakeCurrent();
    failure_ = std::current_exception();
    call_.name = nullptr;
  }
}

void Core::DescribeCrash(Finding& crash) const {
  grid_.findings().PublishUnfinished();  // one of them may well be the cause
  crash.kernel = kernel().name;
  crash.block = block();
  crash.core = layout().NameInBlock(number_);
  if (step_ > 0)
    crash.note =
        Note{LocationOf(call_.site), fmt::format("its last instruction was {}", call_.name)};
}

void Core::ReportFailure() {
  const auto report_throw = [this](std::string_view what) {
    grid_.findings().Add({.kind = Kind::kAssertion,
                          .where = kernel().launched,
                          .message = fmt::format("the kernel threw {}", what),
                          .kernel = kernel().name,
                          .block = block(),
                          .core = layout().NameInBlock(number_)},
                         {number_, step_});
  };
  try {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  } catch (const Fault& fault) {
    Report(Severity::kError, fault);
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): its cause has been reported
  } catch (const std::exception& error) {
    if (call_.name != nullptr) throw;  // the library's own, such as std::bad_alloc
    report_throw(fmt::format("an exception: {}", error.what()));
  } catch (...) {
    report_throw("an exception");
  }
}

bool Core::Waives(Kind kind) const {
  return kernel().is_users && CurrentSettings().Waives(kind, call_.site.file, call_.site.line);
}

void* Core::Nowhere(int64_t bytes) {
  // The oldest is used again, so that references which are held together do not share their bytes.
  constexpr size_t kKeptApart = 64;
  const auto oldest = std::ranges::find_if(nowhere_, [&](const std::vector<uint8_t>& each) {
    return nowhere_.size() >= kKeptApart && std::ssize(each) >= bytes;
  });
  if (oldest == nowhere_.end()) {
    nowhere_.emplace_back(static_cast<size_t>(bytes));
  } else {
    nowhere_.splice(nowhere_.end(), nowhere_, oldest);
  }
  std::fill_n(nowhere_.back().begin(), bytes, kUnwritten);
  return nowhere_.back().data();
}

void Core::Leave() {
  std::longjmp((current->client_ != nullptr ? current->client_ : current)->exit_, 1);
}

// In a mixed launch a core of the other kind may well run the same line, so there it is no error.
void Core::SkipInstruction(Units needed) const {
  const bool is_for_cube = needed == Units::kCube;
  const Fault fault{Kind::kPosition,
                    fmt::format("needs a {} core, and does nothing on this {} core",
                                is_for_cube ? "cube" : "vector", is_for_cube ? "vector" : "cube"),
                    {},
                    !layout().IsMixed() ? "name a type that has such a core, as in "
                                          "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2)"
                    : is_for_cube       ? "put it under `if ASCEND_IS_AIC`"
                                        : "put it under `if ASCEND_IS_AIV`"};
  // All that comes before REGIST_MATMUL_OBJ runs on both kinds, and is meant for the vector cores.
  if (is_for_cube || !kernel().serves_matmul)
    Report(layout().IsMixed() ? Severity::kWarning : Severity::kError, fault);
  throw Skipped{};
}

void Core::TakeRoute(const isa::Endpoint& from, const isa::Endpoint& to) {
  const Space source = from.is_global ? Space::kGm : local_.SpaceOf(from.local);
  const Space target = to.is_global ? Space::kGm : local_.SpaceOf(to.local);
  const Route* route = FindRoute(source, target, *kernel().soc);
  // A Matmul object works in the same way on every product.
  if (route == nullptr && IsLibrarys(from.local.address))
    route = FindRoute(source, target, Socs().front());
  if (route == nullptr) {
    Stop(Kind::kPosition, "cannot go from {} to {} on {}", WithArticle(source), WithArticle(target),
         kernel().soc->name);
  }
  pipe_ = route->pipe;
  polling_.progressed |= pipe_ == isa::Pipe::kVector;
  // A vector core that a cube core serves has a part of that core's L1, as TSCM.
  const bool is_tscm = kernel().serves_matmul && (source == Space::kGm || target == Space::kGm) &&
                       (source == Space::kL1 || target == Space::kL1);
  if (!is_tscm) Require(route->units);
  if (target == Space::kL1) local_.BufferAt(to.local.buffer).filled_by = pipe_;
}

void Core::ReportAt(const isa::Call& call, Severity severity, const Fault& fault) const {
  if (kernel().is_users && CurrentSettings().Waives(fault.kind, call.site.file, call.site.line))
    return;
  grid_.findings().Add(
      {fault.kind, severity, LocationOf(call.site), fmt::format("{} {}", call.name, fault.message),
       fault.note, std::string(fault.remedy), kernel().name, block(), /*count=*/1,
       layout().NameInBlock(number_)},
      {number_, step_});
}

void Core::SendToGm(const void* address, const uint8_t* from, int64_t bytes) {
  NoteGmWrite();
  if (state_.atomic == isa::Atomic::kNone || gm_.IsStaging(address))
    return gm_.Write(address, from, bytes);
  gm_.Combine(address, from, bytes, OpOf(state_.atomic), state_.atomic_element);
}

void Core::NoteGmRead(const void* address) {
  if (polling_.reads++ == 0) polling_.first = address;
  polling_.returns += address == polling_.first ? 1 : 0;
  if (polling_.reads < kReadsPerPoll) return;
  const bool polls = polling_.returns >= kLeastReturns;
  if (polls) grid_.Poll(*this, polling_.progressed);
  polling_ = {.progressed = !polls};
}

}  // namespace foothill::aicore
