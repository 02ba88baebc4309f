#include "aicore/core.h"

#include <unistd.h>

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

// The room past the UB's end, for the buffers and accesses of a kernel that is allowed to go there.
int64_t SlackFor(const Kernel& kernel) {
  const Settings& settings = CurrentSettings();
  const bool is_needed = kernel.is_users && (settings.WaivesSomewhere(Kind::kUbBounds) ||
                                             settings.WaivesSomewhere(Kind::kUbCapacity));
  return is_needed ? int64_t{4} << 20 : 0;
}

}  // namespace

Core::Core(Grid& grid)
    : grid_(grid),
      ub_(grid.kernel().soc->unified_buffer_bytes, SlackFor(grid.kernel()), events_, *this),
      gm_(grid.kernel().regions, events_, *this) {}

Core* Core::Current() { return current; }

Core& Core::Require(const isa::Call& call) {
  if (current != nullptr) return *current;
  std::fflush(stdout);
  std::fprintf(stderr,
               "%s:%d: error: %s was called outside a kernel launch\n"
               "  help: launch the kernel with <<<>>>, ACLRT_LAUNCH_KERNEL or ICPU_RUN_KF\n",
               Printable(call.site.file).c_str(), call.site.line, call.name);
  std::abort();
}

bool Core::RunBlock(int64_t block) {
  block_ = block;
  step_ = 0;
  state_ = {};
  state_.registers.system_workspace = kernel().system_workspace;
  polling_ = {};
  ub_.Clear();
  events_.Announce(BlockBegan{});
  thread_local const ExitGate gate;
  current = this;
  foothill_unified_buffer = ub_.data();
  RunBody();
  current = nullptr;
  const bool finished = failure_ == nullptr;
  if (!finished) ReportFailure();
  events_.Announce(BlockEnded{});
  return finished;
}

void Core::RunBody() {
  const UsersCode users_code("kernel", kernel().name,
                             [this](Finding& crash) { DescribeCrash(crash); });
  if (setjmp(exit_) != 0) return;
  try {
    kernel().body();
  } catch (...) {
    failure_ = std::current_exception();
    call_.name = nullptr;
  }
}

void Core::DescribeCrash(Finding& crash) const {
  grid_.findings().PublishUnfinished();  // one of them may well be the cause
  crash.kernel = kernel().name;
  crash.block = block_;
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
                          .block = block_},
                         step_);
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

void Core::Leave() { std::longjmp(current->exit_, 1); }

void Core::Report(Severity severity, const Fault& fault) const {
  if (Waives(fault.kind)) return;
  grid_.findings().Add({fault.kind, severity, LocationOf(call_.site),
                        fmt::format("{} {}", call_.name, fault.message), fault.note,
                        std::string(fault.remedy), kernel().name, block_},
                       step_);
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
