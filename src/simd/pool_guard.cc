#include "simd/pool_guard.h"

#include <link.h>
#include <pthread.h>
#include <sys/single_threaded.h>

#include <atomic>
#include <fstream>
#include <span>
#include <sstream>
#include <string>

#include "base/bytes.h"
#include "base/open_file.h"

namespace foothill {
namespace {

bool NeedsTbb(const ElfW(Dyn) * entries) {
  const char* names = nullptr;
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = LoadAs<const char*>(&entry->d_un.d_ptr);
  }
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED && names != nullptr &&
        std::string_view(names + entry->d_un.d_val).starts_with("libtbb"))
      return true;
  }
  return false;
}

// oneTBB cannot be asked whether it has started, so this looks for another module that links to it.
bool HostLinksTbb() {
  const auto visit = [](dl_phdr_info* module, size_t /*size*/, void* /*data*/) {
    for (const ElfW(Phdr) & header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      const uintptr_t address = module->dlpi_addr + header.p_vaddr;
      const auto* entries = LoadAs<const ElfW(Dyn)*>(&address);
      // The loader puts true addresses only into a section that it can write to.
      const bool is_relocated = header.p_type == PT_DYNAMIC && (header.p_flags & PF_W) != 0;
      if (is_relocated && entries != _DYNAMIC && NeedsTbb(entries)) return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(visit, nullptr) != 0;
}

bool WasForkedWithoutExec() {
  constexpr unsigned kForkNoExec = 0x40;  // Linux's PF_FORKNOEXEC
  constexpr int kFieldsBeforeFlags = 6;   // counted from the end of the program's name
  const ClosedStreamsHeld held;
  std::string text;
  std::getline(std::ifstream("/proc/self/stat"), text, '\0');
  std::istringstream fields(text.substr(text.rfind(')') + 1));
  for (int field = 0; field < kFieldsBeforeFlags; ++field) fields >> text;
  unsigned flags = 0;
  fields >> flags;
  return (flags & kForkNoExec) != 0;
}

bool HostMayUsePool() { return __libc_single_threaded == 0 && HostLinksTbb(); }

std::atomic<bool> pool_is_used = false;
// A child may load Foothill only after the fork.
std::atomic<bool> pool_is_lost = HostMayUsePool() && WasForkedWithoutExec();

[[maybe_unused]] const int fork_handlers = pthread_atfork(
    [] {
      if (!pool_is_used && HostMayUsePool()) NotePoolUse();
    },
    nullptr, [] { pool_is_lost = pool_is_lost || pool_is_used; });

}  // namespace

void NotePoolUse() { pool_is_used = true; }

bool PoolIsUsed() { return pool_is_used; }

bool PoolIsLost() { return pool_is_lost; }

}  // namespace foothill
