#pragma once

#include <map>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "aicore/core.h"
#include "aicore/timing/activity.h"
#include "aicore/timing/footprint.h"

namespace foothill::timing {

struct Slice {
  isa::Call call;
  isa::Pipe pipe;
  double begin;
  double end;
};

struct LineTime {
  bool is_on_cube = false;
  std::array<double, aicore::kPipeNumbers>
      cycles{};  // One call of a Matmul object uses several pipes.
  double conflict_cycles = 0;
};

// What one core did in one block. Its clock starts at 0, and it has GM to itself.
struct CoreTime {
  Times end;
  Times serving;  // how long a server had a request to work on
  std::array<Activity, aicore::kPipeNumbers> pipes;
  std::map<std::tuple<const char*, int, const char*>, LineTime>
      lines;  // by file, line and instruction
  std::vector<Slice> slices;
  int64_t gm_bytes = 0;
};

// This puts the cores' times together, on a chip that has only so many cores and so much bandwidth.
// Its functions may be called from any thread.
class LaunchTime {
 public:
  LaunchTime(const aicore::Kernel& kernel, bool keeps_slices);

  size_t MostSlicesOf(int64_t core) const;
  Footprint& FootprintOf(const Region& region);

  void Release(const aicore::BlockToken& token, const Times& time);
  Times ReleaseTime(const aicore::BlockToken& token);

  void Add(int64_t core, CoreTime time);
  nlohmann::json Json() const;

 private:
  // The first is for vector cores and for cores with both units, and the second for cube cores.
  template <class T>
  using ByKind = std::array<T, 2>;
  using Busy = ByKind<std::array<double, aicore::kPipeNumbers>>;

  struct BlockTime {
    Times end;
    Times serving;
    Busy busy{};
  };

  struct Slowest {
    int64_t core;
    double end;
    std::array<Activity, aicore::kPipeNumbers> pipes;
  };

  // The blocks that one set of cores runs, one after another.
  struct Turns {
    double cycles = 0;
    Busy busy{};
  };

  Turns LongestTurns(Variant variant) const;
  double GmUs() const;
  nlohmann::json PipesJson(const Busy& busy, double stretch, double total_us) const;
  nlohmann::json LinesJson(double stretch) const;
  nlohmann::json SlicesJson() const;

  const aicore::Layout layout_;
  const Chip chip_;
  const bool keeps_slices_;
  std::mutex mutex_;
  std::map<uintptr_t, Footprint> footprints_;
  std::map<int64_t, std::map<int64_t, Times>> releases_;  // by channel and sequence
  std::vector<BlockTime> blocks_;
  ByKind<std::optional<Slowest>> slowest_;
  std::map<std::tuple<std::string_view, int, std::string_view>, LineTime> lines_;
  std::map<int64_t, std::vector<Slice>> slices_;  // by core
  int64_t gm_bytes_ = 0;
};

}  // namespace foothill::timing
