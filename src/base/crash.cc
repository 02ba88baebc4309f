#include "base/crash.h"

#include <fmt/format.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <ctime>
#include <utility>

#include "base/bytes.h"
#include "base/journal.h"
#include "base/report.h"
#include "base/source_lines.h"

namespace foothill {
namespace {

// This is a key since the first use of a thread_local may allocate, which a handler must not do.
const pthread_key_t kInnermostKey = [] {
  pthread_key_t key{};
  pthread_key_create(&key, nullptr);
  return key;
}();

const UsersCode* Innermost() {
  return static_cast<const UsersCode*>(pthread_getspecific(kInnermostKey));
}

// A kernel has a name of its own. Any other code is a part of what is named.
std::string_view BeforeName(const UsersCode& code) { return code.role == "kernel" ? " " : " of "; }

// A handler cannot run on a stack that has overflowed, so each thread gets a spare one.
class SpareStack {
 public:
  SpareStack() {
    stack_t existing{};
    sigaltstack(nullptr, &existing);
    if ((existing.ss_flags & SS_DISABLE) == 0 && existing.ss_size >= kLeastBytes) return;
    memory_ = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const stack_t spare{.ss_sp = memory_, .ss_flags = 0, .ss_size = kBytes};
    if (memory_ != MAP_FAILED) sigaltstack(&spare, nullptr);
  }
  ~SpareStack() {
    stack_t existing{};
    sigaltstack(nullptr, &existing);
    if (memory_ == MAP_FAILED || (existing.ss_flags & SS_ONSTACK) != 0) return;
    const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
    if (existing.ss_sp == memory_) sigaltstack(&none, nullptr);
    munmap(memory_, kBytes);
  }
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;

 private:
  static constexpr size_t kBytes = size_t{256} << 10;
  static constexpr size_t kLeastBytes = size_t{32} << 10;
  void* memory_ = MAP_FAILED;
};

struct Registers {
  uintptr_t instruction;
  uintptr_t stack;
};

Registers RegistersOf(const mcontext_t& context) {
#if defined(__x86_64__)
  return {LoadAs<uintptr_t>(&context.gregs[REG_RIP]), LoadAs<uintptr_t>(&context.gregs[REG_RSP])};
#else
  return {context.pc, context.sp};
#endif
}

// This holds only before the called function's first instruction.
const void* ReturnAddressOf(const mcontext_t& context) {
#if defined(__x86_64__)
  return *LoadAs<const void* const*>(&context.gregs[REG_RSP]);
#else
  return LoadAs<const void*>(&context.regs[30]);
#endif
}

// The frames start at the instruction that crashed, however many handlers have passed the signal
// on.
std::vector<const void*> FramesWithin(const UsersCode& code) {
  constexpr size_t kMostFrames = 64;
  using Frames = std::vector<Registers>;
  const auto visit = [](_Unwind_Context* context, void* data) {
    Frames& frames = *static_cast<Frames*>(data);
    int was_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (was_interrupted != 0) frames.clear();
    frames.push_back({address + (was_interrupted != 0 ? 1 : 0), _Unwind_GetCFA(context)});
    return frames.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  Frames frames;
  _Unwind_Backtrace(visit, &frames);
  std::vector<const void*> within;
  for (const Registers& frame : frames) {
    if (!within.empty() && frame.stack > AddressOf(code.frame)) break;
    within.push_back(LoadAs<const void*>(&frame.instruction));
  }
  return within;
}

std::string CauseOf(const siginfo_t& info, const Registers& registers) {
  constexpr uintptr_t kGuardBytes = uintptr_t{64} << 10;
  const uintptr_t address = AddressOf(info.si_addr);
  const bool has_address = info.si_code > 0 && info.si_code != SI_KERNEL;
  switch (info.si_signo) {
    case SIGSEGV:
      if (has_address && address - registers.stack + kGuardBytes < 2 * kGuardBytes)
        return "a stack overflow";
      return has_address ? fmt::format("a bad access to address {:#x}", address) : "a bad access";
    case SIGBUS:
      return "an access to memory that has nothing behind it, or a misaligned one";
    case SIGFPE:
      return info.si_code == FPE_INTDIV ? "an integer division by zero, or one that overflows"
                                        : "an arithmetic error";
    case SIGABRT:
      return "a call of abort, as by a failed assert";
    default:
      return "a trap or an illegal instruction";
  }
}

void Report(const UsersCode& code, const siginfo_t& info, const mcontext_t& context) {
  const Registers registers = RegistersOf(context);
  // After a call through a bad pointer there is no code to unwind from.
  const bool jumped = info.si_signo == SIGSEGV && info.si_code > 0 &&
                      AddressOf(info.si_addr) == registers.instruction;
  const std::vector<const void*> frames =
      jumped ? std::vector{ReturnAddressOf(context)} : FramesWithin(code);
  Finding crash{
      .kind = Kind::kCrash,
      .where = SourceLines().Locate(CodeAddressesOf(frames)),
      .message = fmt::format("the {}{}{} crashed with SIG{}: {}", code.role, BeforeName(code),
                             code.name, sigabbrev_np(info.si_signo), CauseOf(info, registers))};
  if (code.describe) code.describe(crash);
  Publish(crash);
}

// The full report allocates, and the crash may have left the heap broken or locked. If that report
// crashes or hangs in turn, this one stands in for it.
void ReportBriefly(const UsersCode& code, int signal) {
  CountLostRecord();
  for (const std::string_view piece : std::initializer_list<std::string_view>{
           "foothill: error: crash: the ", code.role, BeforeName(code), code.name,
           " crashed with SIG", sigabbrev_np(signal), "\n"}) {
    if (write(STDERR_FILENO, piece.data(), piece.size()) < 0) break;
  }
}

// Only the first crash is reported, since all the blocks of a launch often make the same one.
struct FirstCrash {
  std::atomic<const UsersCode*> code = nullptr;
  int signal = 0;
  std::atomic<bool> is_reported = false;
};
constinit FirstCrash first_crash;
constinit std::array<struct sigaction, NSIG> earlier_actions{};

void ReportOnce(const UsersCode& code, const siginfo_t& info, const mcontext_t& context) {
  constexpr itimerspec kTimeLimit{.it_interval = {}, .it_value = {.tv_sec = 10, .tv_nsec = 0}};
  if (const UsersCode* none = nullptr; !first_crash.code.compare_exchange_strong(none, &code)) {
    while (!first_crash.is_reported) usleep(1000);
    return;
  }
  first_crash.signal = info.si_signo;
  sigevent expiry{};
  expiry.sigev_notify = SIGEV_SIGNAL;
  expiry.sigev_signo = info.si_signo;
  timer_t timer{};
  const bool has_timer = timer_create(CLOCK_MONOTONIC, &expiry, &timer) == 0;
  if (has_timer) timer_settime(timer, 0, &kTimeLimit, nullptr);
  try {
    Report(code, info, context);
  } catch (const std::exception&) {
    ReportBriefly(code, info.si_signo);
  }
  if (has_timer) timer_delete(timer);
  first_crash.is_reported = true;
}

void PassOn(int signal, siginfo_t* info, void* context) {
  const struct sigaction& earlier = earlier_actions[static_cast<size_t>(signal)];
  const bool is_handler = earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN;
  if (is_handler && (earlier.sa_flags & SA_RESETHAND) == 0) {
    return (earlier.sa_flags & SA_SIGINFO) != 0 ? earlier.sa_sigaction(signal, info, context)
                                                : earlier.sa_handler(signal);
  }
  sigaction(signal, &earlier, nullptr);
  // A fault comes again on return, which leaves a core dump at the right place.
  if (info->si_code <= 0 || signal == SIGTRAP) raise(signal);
}

void OnCrashSignal(int signal, siginfo_t* info, void* context) {
  const UsersCode* innermost = Innermost();
  const UsersCode* first = first_crash.code;
  if (first != nullptr && !first_crash.is_reported &&
      (first == innermost || info->si_code == SI_TIMER)) {
    ReportBriefly(*first, first_crash.signal);
    std::signal(first_crash.signal, SIG_DFL);
    raise(first_crash.signal);
  }
  const bool is_from_outside = info->si_code == SI_USER && info->si_pid != getpid();
  if (innermost != nullptr && !is_from_outside)
    ReportOnce(*innermost, *info, static_cast<ucontext_t*>(context)->uc_mcontext);
  PassOn(signal, info, context);
}

void InstallHandlers() {
  struct sigaction action {};
  action.sa_sigaction = OnCrashSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : kCrashSignals)
    sigaction(signal, &action, &earlier_actions[static_cast<size_t>(signal)]);
}

void InstallHandlersOnce() {
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;  // unlike a static, it survives a fork
  pthread_once(&once, InstallHandlers);
}

// The host-access check repairs some faults, so its handler must come later and see them first.
[[maybe_unused]] const bool kInstalledEarly = UnderCheck() && (InstallHandlersOnce(), true);

}  // namespace

UsersCode::UsersCode(std::string_view its_role, std::string_view its_name,
                     std::function<void(Finding&)> describer, const void* callers_frame)
    : role(its_role),
      name(its_name),
      describe(std::move(describer)),
      frame(callers_frame),
      outer(Innermost()) {
  InstallHandlersOnce();
  thread_local const SpareStack spare;
  pthread_setspecific(kInnermostKey, this);
}

UsersCode::~UsersCode() { pthread_setspecific(kInnermostKey, outer); }

bool UsersCode::IsRunning() { return Innermost() != nullptr; }

}  // namespace foothill
