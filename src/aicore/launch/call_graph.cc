#include "aicore/launch/call_graph.h"

#include <dlfcn.h>
#include <link.h>

#include <map>
#include <set>

#include "aicore/launch/branches.h"
#include "base/bytes.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): it is libgcc's, which has no header for it
extern "C" const void* _Unwind_Find_FDE(const void* address, void* bases);

namespace foothill::aicore {
namespace {

template <class T>
const T* PointerTo(uintptr_t address) {
  return LoadAs<const T*>(&address);
}

const link_map* LinkMapOf(uintptr_t address) {
  Dl_info unused;
  link_map* module = nullptr;
  const bool is_found = dladdr1(PointerTo<void>(address), &unused,
                                reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0;
  return is_found ? module : nullptr;
}

// Returns the function that has this address, or nothing.
std::span<const uint8_t> FunctionAt(uintptr_t address) {
  struct {
    const void* text;
    const void* data;
    const uint8_t* function;
  } bases{};
  const auto* entry =
      static_cast<const uint8_t*>(_Unwind_Find_FDE(PointerTo<void>(address), &bases));
  // An entry has its length, its parent, its start and then its extent, in 4 bytes each.
  if (entry == nullptr || entry + 8 + LoadAs<int32_t>(entry + 8) != bases.function) return {};
  return {bases.function, LoadAs<uint32_t>(entry + 12)};
}

// A slot is filled only at its first call, so its target comes from its symbol.
class Imports {
 public:
  explicit Imports(const link_map& module) : module_(module) {
    std::map<int64_t, uintptr_t> tags;
    for (const ElfW(Dyn)* each = module.l_ld; each->d_tag != DT_NULL; ++each)
      tags[each->d_tag] = each->d_un.d_ptr;
    symbols_ = PointerTo<ElfW(Sym)>(tags[DT_SYMTAB]);
    names_ = PointerTo<char>(tags[DT_STRTAB]);
    for (const auto& [start, size] :
         {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
      for (const ElfW(Rela) & each :
           std::span(PointerTo<ElfW(Rela)>(tags[start]), tags[size] / sizeof(ElfW(Rela)))) {
        if (ELF64_R_SYM(each.r_info) != 0)
          by_slot_[module.l_addr + each.r_offset] = ELF64_R_SYM(each.r_info);
      }
    }
  }

  uintptr_t TargetOf(uintptr_t slot) const {
    const auto found = by_slot_.find(slot);
    if (found == by_slot_.end()) return 0;
    const ElfW(Sym)& symbol = symbols_[found->second];
    if (symbol.st_shndx != SHN_UNDEF) return module_.l_addr + symbol.st_value;
    void* handle =
        dlopen(module_.l_name[0] == '\0' ? nullptr : module_.l_name, RTLD_LAZY | RTLD_NOLOAD);
    const void* target = handle == nullptr ? nullptr : dlsym(handle, names_ + symbol.st_name);
    if (handle != nullptr) dlclose(handle);
    return AddressOf(target != nullptr ? target : dlsym(RTLD_DEFAULT, names_ + symbol.st_name));
  }

 private:
  const link_map& module_;
  const ElfW(Sym) * symbols_;
  const char* names_;
  std::map<uintptr_t, size_t> by_slot_;
};

}  // namespace

uintptr_t ModuleOf(uintptr_t address) { return AddressOf(LinkMapOf(address)); }

void FollowCalls(const std::vector<uintptr_t>& roots,
                 const std::function<bool(uintptr_t, uintptr_t)>& visit) {
  constexpr size_t kStubBytes = 12;
  std::map<const link_map*, Imports> imports;
  const auto resolve = [&](const Branch& branch) -> uintptr_t {
    const link_map* module = LinkMapOf(branch.address);
    if (module == nullptr) return 0;
    const std::optional<uintptr_t> slot =
        branch.is_through_slot
            ? branch.address
            : SlotOfStub({PointerTo<uint8_t>(branch.address), kStubBytes}, branch.address);
    return slot ? imports.try_emplace(module, *module).first->second.TargetOf(*slot)
                : branch.address;
  };
  std::map<uintptr_t, uintptr_t> resolved;
  std::set<uintptr_t> seen;
  std::vector<uintptr_t> waiting;
  waiting.reserve(roots.size());
  for (const uintptr_t root : roots) waiting.push_back(resolve({root, false}));
  while (!waiting.empty()) {
    const std::span<const uint8_t> code = FunctionAt(waiting.back());
    const uintptr_t caller = AddressOf(code.data());
    waiting.pop_back();
    if (!seen.insert(caller).second) continue;
    for (const Branch& branch : BranchesIn(code, caller)) {
      if (branch.address - caller < code.size()) continue;
      const auto [callee, is_new] = resolved.try_emplace(branch.address);
      if (is_new) callee->second = resolve(branch);
      if (callee->second != 0 && visit(caller, callee->second)) waiting.push_back(callee->second);
    }
  }
}

}  // namespace foothill::aicore
