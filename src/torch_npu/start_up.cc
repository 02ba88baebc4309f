// This runs as libtorch_npu.so is loaded, before any of its own code.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <unordered_set>

#include "base/journal.h"
#include "ops/direct.h"

namespace {

// Returns a line such as "__version__ = '2.14.0+cu130'" from the package that has this function.
std::string VersionLineBeside(void* function) {
  Dl_info library{};
  dladdr(function, &library);
  std::ifstream file(std::filesystem::path(library.dli_fname).parent_path() / "../version.py");
  std::string line;
  while (std::getline(file, line) && !line.starts_with("__version__")) continue;
  return line;
}

// A CUDA build of PyTorch has registered two options of its allocator, and the process aborts when
// torch_npu registers them too. The set that holds them is internal, and has this type in 2.14.
void ForgetCudaAllocatorOptions() {
  void* c10 = dlopen("libc10_cuda.so", RTLD_NOW | RTLD_NOLOAD);
  if (c10 == nullptr) return;
  void* keys_function =
      dlsym(c10, "_ZN3c1016CachingAllocator26AcceleratorAllocatorConfig14getMutableKeysB5cxx11Ev");
  if (keys_function == nullptr) return;
  if (VersionLineBeside(keys_function).find("'2.14.") == std::string::npos) {
    std::fputs(
        "foothill: torch_npu may not load beside this CUDA build of PyTorch. Use a CPU build, or "
        "the pair that `pip install 'foothill[npu]'` brings.\n",
        stderr);
    return;
  }
  auto& keys = reinterpret_cast<std::unordered_set<std::string>& (*)()>(keys_function)();
  keys.erase("pinned_reserve_segment_size_mb");
  keys.erase("per_process_memory_fraction");
}

[[gnu::constructor]] void PrepareForTorchNpu() {
  // After one failure in its queue of tasks, torch_npu silently drops every later operator.
  setenv("TASK_QUEUE_ENABLE", "0", 1);
  // Otherwise gelu loses its mode, and max_pool2d gives a mask in place of its indices.
  setenv("TORCH_NPU_USE_COMPATIBLE_IMPL", "1", 0);
  // Distributed programs give each rank a device of its own, and an Ascend server has this many.
  if (getenv("ASCEND_RT_VISIBLE_DEVICES") == nullptr) setenv("FOOTHILL_DEVICES", "8", 0);
  // A tensor that is cut from a cached block has no bounds of its own, which a check could see.
  if (getenv(foothill::kCheckJournalVariable) != nullptr)
    setenv("PYTORCH_NO_NPU_MEMORY_CACHING", "1", 0);
  foothill::direct::ExpectSlowCaller();
  ForgetCudaAllocatorOptions();
}

}  // namespace
