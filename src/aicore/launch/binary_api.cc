// A kernel binary is a shared library here, in which `foothill cc` has described each entry.
#include <dlfcn.h>

#include <filesystem>

#include "acl/acl_rt.h"
#include "aicore/launch/routes.h"
#include "base/text.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill {
namespace {

struct Binary {
  void* library;
  std::vector<void*> functions{};  // handles that end with it
  std::vector<void*> arguments{};
};

struct Function {
  void* binary;
  const isa::BinaryEntry* entry;
};

struct ArgumentList {
  const isa::BinaryEntry* entry;
  std::vector<uint8_t> bytes{};
  size_t count = 0;
  bool finalized = false;
};

auto& binaries = HandleTable<void, const Binary>::Make("binary", ACL_ERROR_INVALID_PARAM,
                                                       ACL_ERROR_RT_INVALID_HANDLE);
auto& functions = HandleTable<void, const Function>::Make("function", ACL_ERROR_INVALID_PARAM,
                                                          ACL_ERROR_RT_INVALID_HANDLE);
auto& argument_lists = HandleTable<void, const ArgumentList>::Make(
    "argument list", ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_INVALID_HANDLE);

void RequireNull(const void* pointer, std::string_view name) {
  if (pointer != nullptr)
    Fail(ACL_ERROR_FEATURE_UNSUPPORTED, "Foothill does not support {}; it must be null", name);
}

void Append(ArgumentList& list, const void* value, size_t size) {
  const isa::BinaryEntry& entry = *list.entry;
  if (list.finalized) Fail(ACL_ERROR_INVALID_PARAM, "aclrtKernelArgsFinalize has closed the list");
  if (list.count == entry.count)
    Fail(ACL_ERROR_INVALID_PARAM, "{} has only {} parameters", entry.kernel.name, entry.count);
  if (size != entry.parameters[list.count].bytes) {
    Fail(ACL_ERROR_INVALID_PARAM, "paramSize is {}; parameter {} of {} has {} bytes", size,
         list.count, entry.kernel.name, entry.parameters[list.count].bytes);
  }
  list.bytes.insert(list.bytes.end(), static_cast<const uint8_t*>(value),
                    static_cast<const uint8_t*>(value) + size);
  list.bytes.resize(RoundUp<size_t>(list.bytes.size(), 8));
  ++list.count;
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtBinaryLoadFromFile(const char* binPath, aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binHandle) {
  return Guard(__func__, [&] {
    *NotNull(binHandle, "binHandle") = nullptr;
    RequireNull(options, "options");
    // The library is never closed, as queued work and reports point into it. Its path has a slash,
    // so that dlopen does not search.
    void* library =
        dlopen((std::filesystem::path(".") / NotNull(binPath, "binPath")).c_str(), RTLD_NOW);
    if (library == nullptr) {
      Fail(ACL_ERROR_INVALID_FILE, "cannot load {}, which must be built by Foothill: {}",
           Quoted(binPath), Printable(dlerror()));
    }
    *binHandle = binaries.Add(std::make_shared<const Binary>(Binary{library}));
  });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName,
                                aclrtFuncHandle* funcHandle) {
  return Guard(__func__, [&] {
    *NotNull(funcHandle, "funcHandle") = nullptr;
    void* library = binaries.Get(binHandle, "binHandle")->library;
    const void* entry = dlsym(
        library, fmt::format("foothill_kernel_{}", NotNull(kernelName, "kernelName")).c_str());
    if (entry == nullptr)
      Fail(ACL_ERROR_INVALID_PARAM, "the binary has no kernel named {}", Quoted(kernelName));
    *funcHandle = functions.Add(std::make_shared<const Function>(Function{
                                    binHandle, static_cast<const isa::BinaryEntry*>(entry)}),
                                false);
    binaries.Update(binHandle, "binHandle",
                    [&](Binary& changed) { changed.functions.push_back(*funcHandle); });
  });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
  return Guard(__func__, [&] {
    const auto binary = binaries.Remove(binHandle, "binHandle");
    for (const void* handle : binary->functions) functions.RemoveIfAlive(handle);
    for (const void* handle : binary->arguments) argument_lists.RemoveIfAlive(handle);
  });
}

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle) {
  return Guard(__func__, [&] {
    *NotNull(argsHandle, "argsHandle") = nullptr;
    const auto function = functions.Get(funcHandle, "funcHandle");
    *argsHandle = argument_lists.Add(
        std::make_shared<const ArgumentList>(ArgumentList{function->entry}), false);
    binaries.Update(function->binary, "the function's binary",
                    [&](Binary& changed) { changed.arguments.push_back(*argsHandle); });
  });
}

// No function takes a parameter's handle yet, so the list's own stands for it.
aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize,
                               aclrtParamHandle* paramHandle) {
  return Guard(__func__, [&] {
    *NotNull(paramHandle, "paramHandle") = argsHandle;
    argument_lists.Update(argsHandle, "argsHandle", [&](ArgumentList& list) {
      Append(list, NotNull(param, "param"), paramSize);
    });
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle) {
  return Guard(__func__, [&] {
    argument_lists.Update(argsHandle, "argsHandle", [](ArgumentList& list) {
      if (list.count != list.entry->count) {
        Fail(ACL_ERROR_INVALID_PARAM, "{} has {} parameters, but {} were appended",
             list.entry->kernel.name, list.entry->count, list.count);
      }
      list.finalized = true;
    });
  });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t blockDim,
                                     aclrtStream stream, aclrtLaunchKernelCfg* cfg,
                                     aclrtArgsHandle argsHandle, void* reserve) {
  return Guard(__func__, [&] {
    RequireNull(cfg, "cfg");
    RequireNull(reserve, "reserve");
    const isa::BinaryEntry& entry = *functions.Get(funcHandle, "funcHandle")->entry;
    const auto list = argument_lists.Get(argsHandle, "argsHandle");
    if (list->entry != &entry)
      Fail(ACL_ERROR_INVALID_PARAM, "argsHandle belongs to {}", list->entry->kernel.name);
    if (!list->finalized)
      Fail(ACL_ERROR_INVALID_PARAM, "argsHandle needs aclrtKernelArgsFinalize first");
    QueueKernel({isa::Target::Route::kStub, entry.kernel, entry.soc, blockDim, stream},
                {entry.run, list->bytes.data(), list->bytes.size()});
  });
}
