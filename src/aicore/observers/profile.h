#pragma once

#include <map>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>
#include <vector>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This observer counts what a launch does, for `foothill profile`.
class Profile {
 public:
  struct Counts {
    int64_t calls = 0;
    int64_t bytes_in = 0;
    int64_t bytes_out = 0;
    int64_t rows = 0;             // the rows copied to and from GM
    int64_t scalar_accesses = 0;  // the scalar accesses to GM
    int64_t lanes = 0;
    int64_t capacity = 0;
    int64_t products = 0;          // the multiplications that Mmad was asked for
    int64_t product_capacity = 0;  // those of its whole fractals

    Counts& operator+=(const Counts& other);
  };

  struct Buffer {
    aicore::BufferMade made;
    isa::Site site;
    int64_t copies_in = 0;
    int64_t copies_out = 0;
    int64_t last_step = 0;

    int64_t Copies() const { return std::max(copies_in, copies_out); }
  };

  using Line = std::tuple<std::string_view, int, std::string_view>;  // file, line and instruction

  class Shared {
   public:
    // Returns the counts as a record for the journal.
    nlohmann::json Json(const aicore::Kernel& kernel) const;

   private:
    friend class Profile;

    std::mutex mutex_;
    std::vector<Counts> blocks_;
    std::map<Line, Counts> lines_;
    // For each memory, this has the buffers of the core that uses the most of it, and copies the
    // most.
    std::map<isa::Space, std::pair<std::tuple<int64_t, int64_t, int64_t>, std::vector<Buffer>>>
        buffers_;
  };

  Profile(const aicore::Core& core, Shared& shared) : core_(core), shared_(shared) {}

  void On(const aicore::BlockEnded& event);
  void On(const aicore::BufferMade& made);
  void On(const aicore::LocalAccessed& access);
  void On(const aicore::GmAccessed& access);
  void On(const aicore::Copied& copy);
  void On(const aicore::Computed& work);
  void On(const aicore::Multiplied& work);

 private:
  Counts& Here();
  void OfferBuffers(isa::Space space);

  const aicore::Core& core_;
  Shared& shared_;
  std::map<Line, Counts> lines_;
  std::vector<Buffer> buffers_;
  std::set<std::tuple<int64_t, int64_t, int>> known_buffers_;  // their ranges and lines
  RangeMap<int64_t> latest_buffer_;  // for each byte, the index of the last buffer that has it
  Counts* counts_ = nullptr;         // of the current instruction's line
  int64_t counted_step_ = 0;
};

}  // namespace foothill::checks
