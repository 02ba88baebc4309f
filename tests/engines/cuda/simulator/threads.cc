#include "engines/cuda/simulator/threads.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <vector>

#include "base/float_environment.h"
#include "engines/cuda/simulator/memory.h"

namespace foothill::simulator {
namespace {

constexpr int kLanes = 32;
constexpr int kMostThreads = 1024;

// A warp meets twice for each symbol of HANS, so swapcontext, with its system call, is too slow.
// A context only starts a fiber.
struct Fiber {
  enum State { kAtWarp, kAtBlock, kDone };

  void* resume[5];
  bool exists;
  State state;
  int line;
  uint64_t value;
};

Fiber fibers[kMostThreads];
Fiber scheduler;
Meeting meeting;
const Grid* running_grid = nullptr;
void* shared_memory = nullptr;
ucontext_t fresh;

// AddressSanitizer would take a jump for the end of every frame on the stack.
[[gnu::noinline, gnu::no_sanitize_address]] void Enter(Fiber& fiber) {
  if (fiber.exists) __builtin_longjmp(fiber.resume, 1);
  fiber.exists = true;
  setcontext(&fresh);
}

[[gnu::noinline, gnu::no_sanitize_address]] void Switch(Fiber& from, Fiber& to) {
  if (__builtin_setjmp(from.resume) == 0) Enter(to);
}

void Yield(Fiber::State state, int line) {
  if (running_grid->shared_bytes == 0) Abort("a meeting in a kernel that declares NothingShared");
  Fiber& self = fibers[position.thread];
  self.state = state;
  self.line = line;
  Switch(self, scheduler);
}

void Live() {
  while (true) {
    running_grid->run(running_grid->job, shared_memory);
    Yield(Fiber::kDone, 0);
  }
}

void PrepareFiber(int thread) {
  constexpr size_t kStackBytes = size_t{128} << 10;
  void* stack =
      mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack == MAP_FAILED) Abort("no memory for a thread's stack");
  getcontext(&fresh);
  // Stacks that start at the same offset in a page would all compete for a few cache lines.
  fresh.uc_stack = {stack, 0, kStackBytes - static_cast<size_t>(thread % kLanes) * 384};
  makecontext(&fresh, Live, 0);
}

// Until it ends or reaches a barrier. Returns its first lane, which all agree with.
const Fiber& RunWarp(int warp, bool downwards) {
  Fiber* lanes = &fibers[warp * kLanes];
  do {
    for (int i = 0; i < kLanes; ++i) {
      position.thread = warp * kLanes + (downwards ? kLanes - 1 - i : i);
      if (!fibers[position.thread].exists) PrepareFiber(position.thread);
      Switch(scheduler, fibers[position.thread]);
    }
    meeting.ballot = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (lanes[lane].state != lanes[0].state || lanes[lane].line != lanes[0].line)
        Abort("a warp's lanes do not come to the same meeting");
      meeting.values[lane] = lanes[lane].value;
      meeting.ballot |= static_cast<uint32_t>(lanes[lane].value & 1) << lane;
    }
  } while (lanes[0].state == Fiber::kAtWarp);
  return lanes[0];
}

void RunBlock(const Grid& grid, bool downwards) {
  if (grid.shared_bytes == 0) {
    char nothing = 0;
    for (int i = 0; i < grid.threads; ++i) {
      position.thread = downwards ? grid.threads - 1 - i : i;
      grid.run(grid.job, &nothing);
    }
    return;
  }
  std::vector<uint8_t> shared(grid.shared_bytes, 0xEB);
  shared_memory = shared.data();
  const int warps = grid.threads / kLanes;
  for (const Fiber* first = nullptr; first == nullptr || first->state != Fiber::kDone;) {
    first = &RunWarp(downwards ? warps - 1 : 0, downwards);
    for (int i = 1; i < warps; ++i) {
      const Fiber& other = RunWarp(downwards ? warps - 1 - i : i, downwards);
      if (other.state != first->state || other.line != first->line)
        Abort("a block's warps do not come to the same barrier");
    }
  }
}

}  // namespace

const Meeting& MeetWarp(uint64_t value, int line) {
  fibers[position.thread].value = value;
  Yield(Fiber::kAtWarp, line);
  return meeting;
}

void MeetBlock(int line) { Yield(Fiber::kAtBlock, line); }

void RunGrid(const Grid& grid, bool downwards) {
  if (grid.blocks == 0 || grid.blocks > INT32_MAX || grid.threads > kMostThreads ||
      grid.threads % kLanes != 0)
    Abort("a launch of an impossible size");
  const DefaultFloatEnvironment environment;
  scheduler.exists = true;
  running_grid = &grid;
  position.blocks = grid.blocks;
  for (uint32_t i = 0; i < grid.blocks; ++i) {
    position.block = downwards ? grid.blocks - 1 - i : i;
    RunBlock(grid, downwards);
  }
  running_grid = nullptr;
}

}  // namespace foothill::simulator
