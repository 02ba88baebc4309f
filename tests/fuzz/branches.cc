// Any bytes can be read as machine code, and a cut one has no branches that the whole lacks.
#include "aicore/launch/branches.h"

#include <algorithm>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using foothill::aicore::Branch;
  const std::span code(data, std::min<size_t>(size, 4096));
  const std::vector<Branch> all = foothill::aicore::BranchesIn(code, 0);
  const std::vector<Branch> some = foothill::aicore::BranchesIn(code.first(code.size() / 2), 0);
  if (some.size() > all.size() || !std::ranges::equal(some, std::span(all).first(some.size()), {},
                                                      &Branch::address, &Branch::address))
    std::abort();
  foothill::aicore::SlotOfStub(code, 0);
  return 0;
}
