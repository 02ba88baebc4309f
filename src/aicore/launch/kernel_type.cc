#include "aicore/launch/kernel_type.h"

#include <atomic>
#include <set>

#include "aicore/launch/call_graph.h"
#include "base/bytes.h"
#include "runtime/locks.h"

namespace foothill {
namespace {

using isa::KernelType;

struct Evidence {
  bool has_cube_work = false;
  bool has_vector_work = false;
  bool serves_matmul = false;
  std::map<uint64_t, KernelType> declared{};  // by tiling key
};

// All of this is guarded by locks::handles.
struct CubeCode {
  std::set<uintptr_t> modules;
  std::map<std::pair<const void*, const void*>, Evidence> by_entry;
};

// It is made on first use, since libraries call NoteCubeCode as they load.
CubeCode& KnownCubeCode() {
  static auto& known = *new CubeCode;
  return known;
}

constinit std::atomic<bool> has_cube_code = false;
constinit std::atomic<int> cpu_type = -1;
constinit thread_local Evidence* being_gathered = nullptr;

template <class... Functions>
bool IsOneOf(uintptr_t address, Functions... instructions) {
  return ((address == reinterpret_cast<uintptr_t>(instructions)) || ...);
}

Evidence Gather(const void* code, const void* entry, const std::set<uintptr_t>& modules) {
  Evidence evidence;
  std::map<uintptr_t, bool> is_followed;
  aicore::FollowCalls({AddressOf(code), AddressOf(entry)}, [&](uintptr_t caller, uintptr_t callee) {
    if (IsOneOf(callee, isa::DeclareType)) {
      being_gathered = &evidence;
      LoadAs<void (*)()> (&caller)();
      being_gathered = nullptr;
    }
    evidence.serves_matmul |= IsOneOf(callee, isa::ServeMatmul);
    evidence.has_cube_work |=
        IsOneOf(callee, isa::Mmad, isa::LoadData, isa::Fixpipe, isa::ServeMatmul);
    // A kernel that asks for its core's kind is written for both.
    evidence.has_vector_work |=
        IsOneOf(callee, isa::MakeBuffer, isa::MakeQueue, isa::Vector, isa::Cast, isa::CoreType,
                isa::SyncAllCores, isa::ServeMatmul);
    const auto [follows, is_new] = is_followed.try_emplace(callee);
    if (is_new) follows->second = modules.contains(aicore::ModuleOf(callee));
    return follows->second;
  });
  return evidence;
}

// The loader's lock is taken as code is followed, and is held as NoteCubeCode runs. So this does
// not hold its own lock meanwhile.
Evidence EvidenceOf(const void* code, const void* entry) {
  std::unique_lock lock(locks::handles);
  CubeCode& known = KnownCubeCode();
  if (const auto found = known.by_entry.find({code, entry}); found != known.by_entry.end())
    return found->second;
  const std::set<uintptr_t> modules = known.modules;
  lock.unlock();
  const Evidence evidence = Gather(code, entry, modules);
  lock.lock();
  return known.by_entry[{code, entry}] = evidence;
}

KernelType TypeFrom(const Evidence& evidence, const aicore::Kernel& kernel) {
  for (const uint64_t key : {kernel.tiling_key, isa::kEveryKey}) {
    if (evidence.declared.contains(key)) return evidence.declared.at(key);
  }
  if (!evidence.has_cube_work) return KernelType::kVector;
  // A driver that ran a vector kernel first may never have set the mode back.
  const auto mode = static_cast<KernelType>(cpu_type.load());
  if (kernel.on_cpu_route && (mode == KernelType::kCube || mode == KernelType::kOneToOne))
    return mode;
  return evidence.has_vector_work ? KernelType::kOneToTwo : KernelType::kCube;
}

}  // namespace

void InferType(aicore::Kernel& kernel, const void* code, const void* entry) {
  if (!has_cube_code) return;
  const Evidence evidence = EvidenceOf(code, entry);
  kernel.type = TypeFrom(evidence, kernel);
  kernel.serves_matmul = evidence.serves_matmul;
}

bool isa::NoteCubeCode(const void* address) {
  const uintptr_t module = aicore::ModuleOf(AddressOf(address));
  const std::lock_guard lock(locks::handles);
  KnownCubeCode().modules.insert(module);
  return has_cube_code = true;
}

void isa::DeclareType(uint64_t tiling_key, KernelType type) {
  if (being_gathered != nullptr) being_gathered->declared.emplace(tiling_key, type);
}

void isa::SetCpuKernelType(KernelType type) { cpu_type = static_cast<int>(type); }

}  // namespace foothill
