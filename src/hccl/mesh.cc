#include "hccl/mesh.h"

#include <dlfcn.h>

#include <filesystem>

#include "base/error.h"
#include "hccl/hccl.h"

namespace foothill::hccl {
namespace {

// PyTorch exports a Gloo of another version, whose functions must not stand in for the module's.
// The flag is not used otherwise, because sanitizers refuse it.
int BindingFlag() {
  constexpr const char* kDestructorOfGlooContext = "_ZN4gloo7ContextD2Ev";
  return dlsym(RTLD_DEFAULT, kDestructorOfGlooContext) == nullptr ? 0 : RTLD_DEEPBIND;
}

OpenMesh Load() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&Load), &library);
  const auto path =
      std::filesystem::path(library.dli_fname).replace_filename("libfoothill_gloo.so");
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | BindingFlag());
  const void* open = module == nullptr ? nullptr : dlsym(module, "foothill_hccl_open_mesh");
  if (open == nullptr) {
    Fail(HCCL_E_NOT_SUPPORT,
         "it needs a Foothill that was built with Gloo (-DFOOTHILL_GLOO=ON): {}", dlerror());
  }
  return *static_cast<const OpenMesh*>(open);
}

}  // namespace

OpenMesh LoadMeshModule() {
  static const OpenMesh open = Load();
  return open;
}

}  // namespace foothill::hccl
