#include "engines/cuda/host/module.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/journal.h"
#include "base/text.h"

namespace foothill::gpu {
namespace {

constexpr const char* kModuleVariable = "FOOTHILL_CUDA_MODULE";

constinit std::atomic<Driver*> loaded_driver = nullptr;
constinit std::atomic<bool> was_forked_with_driver = false;

const char* NamedModule() {
  const char* path = std::getenv(kModuleVariable);
  return path != nullptr && *path != '\0' ? path : nullptr;
}

std::string ModulePath() {
  if (const char* path = NamedModule()) return path;
  Dl_info self{};
  dladdr(&loaded_driver, &self);
  return std::filesystem::path(self.dli_fname != nullptr ? self.dli_fname : ".")
      .replace_filename("libfoothill_cuda.so");
}

Driver* Load() {
  if (UnderCheck() || UnderProfile()) {
    Fail(ACL_ERROR_INVALID_PARAM,
         "foothill check and foothill profile cannot watch the cuda engine; use native or aicore");
  }
  const std::string path = ModulePath();
  if (NamedModule() == nullptr && !HasModule()) {
    Fail(ACL_ERROR_FEATURE_UNSUPPORTED,
         "the cuda engine is not built: there is no {}. Build Foothill where nvcc is on the PATH; "
         "for pip, add -C cmake.define.FOOTHILL_CUDA=ON",
         Quoted(path));
  }
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "FoothillCudaDriver") : nullptr;
  if (entry == nullptr)
    Fail(ACL_ERROR_INVALID_FILE, "the cuda engine's module does not load: {}", dlerror());
  Driver* driver = reinterpret_cast<decltype(&FoothillCudaDriver)>(entry)(kInterfaceVersion);
  if (driver == nullptr)
    Fail(ACL_ERROR_INVALID_FILE, "{} belongs to another version of Foothill", Quoted(path));
  try {
    driver->DeviceCount();
  } catch (const std::runtime_error& error) {
    Fail(ACL_ERROR_RT_NO_DEVICE, "the cuda engine finds no GPU to use: {}", error.what());
  }
  pthread_atfork(nullptr, nullptr, [] { was_forked_with_driver = true; });
  return driver;
}

}  // namespace

// Threads that load at once get the same driver, so this needs no lock for a fork to copy.
Driver& TheDriver() {
  if (was_forked_with_driver) {
    Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "this process was forked after the cuda engine started, and CUDA does not survive that");
  }
  if (loaded_driver == nullptr) loaded_driver = Load();
  return *loaded_driver;
}

bool HasModule() { return access(ModulePath().c_str(), F_OK) == 0; }

void FreeIfOwner(int place, void* address) noexcept {
  if (!was_forked_with_driver) loaded_driver.load()->Free(place, address);
}

}  // namespace foothill::gpu
