#include "plan/installed.h"

#include <dlfcn.h>

#include <map>

#include "base/crash.h"
#include "base/settings.h"
#include "base/text.h"
#include "base/vendors.h"
#include "plan/executor.h"
#include "runtime/guard.h"
#include "runtime/locks.h"

namespace foothill {
namespace {

namespace fs = std::filesystem;

struct LoadedPackage {
  std::string name;
  std::vector<isa::KernelInstance> instances{};
  isa::BuiltOperator built{};
};

// It is guarded by locks::handles. The key is the operator's type and its build.
auto& loaded_packages = *new std::map<std::pair<std::string, std::string>, LoadedPackage>;

// The library is never closed, as plans and reports point into it.
void* OpenLibrary(const fs::path& file) {
  const UsersCode users_code("static initialisation", file.native());
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_NODELETE);
  if (library == nullptr) Fail(ACLNN_ERR_INNER, "cannot load {}", Printable(dlerror()));
  return library;
}

void AddKernels(const isa::PackagedOperator& op, const fs::path& product,
                std::vector<isa::KernelInstance>& instances) {
  for (const fs::path& folder : EntriesOf(product)) {
    for (const fs::path& file : EntriesOf(folder)) {
      if (file.extension() != ".o" ||
          !file.filename().native().starts_with(op.type + std::string("_")))
        continue;
      const auto* kernels = static_cast<const isa::PackagedKernels*>(
          dlsym(OpenLibrary(file), "foothill_packaged_kernels"));
      if (kernels == nullptr || std::string_view(kernels->type) != op.type ||
          std::string_view(kernels->build) != op.build)
        continue;
      instances.insert(instances.end(), kernels->instances,
                       kernels->instances + kernels->instance_count);
    }
  }
}

// Returns the product whose kernels it took: the one that is set, or else the first that has any.
const Soc* TakeKernels(const isa::PackagedOperator& op, const fs::path& vendor,
                       std::vector<isa::KernelInstance>& instances) {
  std::vector<const Soc*> choices = {CurrentSettings().soc};
  for (const Soc& soc : Socs()) choices.push_back(&soc);
  for (const Soc* soc : choices) {
    for (const fs::path& product : EntriesOf(vendor / "op_impl/ai_core/tbe/kernel")) {
      if (IsOfFamily(*soc, product.filename().native())) AddKernels(op, product, instances);
    }
    if (!instances.empty()) return soc;
  }
  return nullptr;
}

isa::Definer DefinerIn(const fs::path& vendor, const char* type) {
  for (const fs::path& folder : EntriesOf(vendor / "op_impl/ai_core/tbe/op_tiling/lib/linux")) {
    for (const fs::path& file : EntriesOf(folder)) {
      if (file.extension() != ".so") continue;
      const auto* list =
          static_cast<const isa::Note* const*>(dlsym(OpenLibrary(file), "foothill_latest_note"));
      for (const isa::Note* note = list == nullptr ? nullptr : *list; note != nullptr;
           note = note->earlier) {
        if (note->Is(isa::Note::Kind::kDefinition, type))
          return static_cast<const isa::Registration*>(note->subject)->definer();
      }
    }
  }
  Fail(ACLNN_ERR_INNER, "{} has no tiling library that defines {}", Quoted(vendor.native()), type);
}

// The vendor's folder that holds the aclnn library comes first; the library may also be a copy.
std::vector<fs::path> VendorsFor(const isa::PackagedOperator& op) {
  std::vector<fs::path> vendors = InstalledVendors();
  Dl_info library{};
  if (dladdr(op.build, &library) != 0) {
    std::error_code gone;
    const fs::path file = fs::canonical(library.dli_fname, gone);
    vendors.insert(vendors.begin(), file.parent_path().parent_path().parent_path());
  }
  return vendors;
}

LoadedPackage Load(const isa::PackagedOperator& op) {
  LoadedPackage package{op.name};
  for (const fs::path& vendor : VendorsFor(op)) {
    const Soc* soc = TakeKernels(op, vendor, package.instances);
    if (soc == nullptr) continue;
    package.built = {nullptr, DefinerIn(vendor, op.type), soc->name.data(),
                     package.instances.data(), package.instances.size()};
    return package;
  }
  Fail(ACLNN_ERR_INNER,
       "no installed package has this build's kernels of {}; build the targets binary and "
       "package, and run the .run file again",
       op.type);
}

}  // namespace

const isa::BuiltOperator& LoadPackaged(const isa::PackagedOperator& op) {
  const std::pair<std::string, std::string> key(op.type, op.build);
  std::unique_lock lock(locks::handles);
  if (const auto found = loaded_packages.find(key); found != loaded_packages.end())
    return found->second.built;
  lock.unlock();  // A library takes this lock as it loads, to register its operators.
  LoadedPackage fresh = Load(op);
  lock.lock();
  const auto [entry, is_new] = loaded_packages.try_emplace(key, std::move(fresh));
  if (is_new) entry->second.built.name = entry->second.name.c_str();
  return entry->second.built;
}

const isa::BuiltOperator& FindInstalled(const std::string& type) {
  for (const fs::path& vendor : InstalledVendors()) {
    void* library = OpenLibrary(vendor / kVendorLibrary);
    if (const void* packaged = dlsym(library, ("foothill_packaged_" + type).c_str()))
      return LoadPackaged(*static_cast<const isa::PackagedOperator*>(packaged));
    for (const auto* each =
             static_cast<const isa::BuiltOperator* const*>(dlsym(library, "foothill_operators"));
         each != nullptr && *each != nullptr; ++each) {
      if ((*each)->name == "aclnn" + type) return **each;
    }
  }
  Fail(ACL_ERROR_OP_NOT_FOUND,
       "no vendor under ASCEND_CUSTOM_OPP_PATH or ASCEND_OPP_PATH has an operator {}; Foothill "
       "has none of Ascend's own graph operators",
       Quoted(type));
}

aclnnStatus isa::PlanPackaged(const PackagedOperator& op, const void* const* operands,
                              uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept {
  const BuiltOperator* built = nullptr;
  const int status = Guard<Api::kAclnn>(op.name, [&] {
    ClearResults(workspace_bytes, executor);
    built = &LoadPackaged(op);
  });
  return built == nullptr ? status : PlanBuilt(*built, operands, workspace_bytes, executor);
}

aclnnStatus isa::LaunchPackaged(const PackagedOperator& op, void* workspace,
                                uint64_t workspace_bytes, aclOpExecutor* executor,
                                aclrtStream stream) noexcept {
  const BuiltOperator* built = nullptr;
  const int status = Guard<Api::kAclnn>(op.name, [&] { built = &LoadPackaged(op); });
  return built == nullptr ? status
                          : LaunchBuilt(*built, workspace, workspace_bytes, executor, stream);
}

}  // namespace foothill
