// The counters behind CrossCoreSetFlag and CrossCoreWaitFlag. The caller holds the launch's lock.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "aicore/events.h"
#include "aicore/fault.h"
#include "aicore/findings.h"
#include "aicore/layout.h"

namespace foothill::aicore {

inline constexpr int64_t kCrossFlagIds = 16;

class CrossFlags {
 public:
  explicit CrossFlags(const Layout& layout) : layout_(layout) {}

  // Returns the token that the set releases. Once each of the mode's senders has set the flag, each
  // of its receivers can take that token.
  BlockToken Set(int64_t core, int64_t mode, int64_t id, const isa::Call& call);
  std::optional<BlockToken> Take(int64_t core, int64_t id);

  Fault WhyNever(int64_t core, int64_t id) const;
  void ReportLeftSet(const std::string& kernel, Findings& findings) const;

 private:
  struct Setting {
    int64_t core;
    isa::Call call;
  };

  // The senders and the receivers of one flag.
  struct Circle {
    int64_t channel = 0;
    std::map<int64_t, int64_t> sets{};  // by each sender
    std::vector<int64_t> receivers{};
    int64_t rounds = 0;  // that all senders have completed
    Setting latest{0, {"", isa::Here()}};
  };

  struct Delivery {
    BlockToken token;
    Setting setting;
  };

  Circle& CircleFor(int64_t core, int64_t mode, int64_t id);
  std::vector<int64_t> CoresOf(int64_t first_block, int64_t blocks, bool cubes) const;

  const Layout& layout_;
  // The key is the id, the mode, and the first of the senders.
  std::map<std::tuple<int64_t, int64_t, int64_t>, Circle> circles_;
  std::map<std::pair<int64_t, int64_t>, std::deque<Delivery>> inboxes_;  // by core and id
};

}  // namespace foothill::aicore
