// The counts of all of one kernel's launches that have the same number of blocks.
#pragma once

#include <array>

#include "base/finding.h"
#include "profile/estimate.h"

namespace foothill::watch {

struct BlockCounts {
  int64_t bytes_in = 0;
  int64_t bytes_out = 0;
  int64_t lanes = 0;
  int64_t products = 0;

  bool operator==(const BlockCounts&) const = default;
};

struct BufferUse {
  std::string file;
  int line = 0;
  int64_t address = 0;
  int64_t bytes = 0;  // of all its buffers
  int64_t buffers = 0;
  bool is_queue = false;
  int64_t copies = 0;  // in from GM or out to it, whichever is more, in one block
};

struct MemoryUse {
  std::string name;
  int64_t bytes = 0;
  std::vector<BufferUse> buffers{};  // of the launch that uses the most of it

  int64_t Used() const;
};

struct LineCounts {
  std::string file;
  int line = 0;
  std::string instruction;
  int64_t calls = 0;
  int64_t bytes_in = 0;
  int64_t bytes_out = 0;
  int64_t rows = 0;
  int64_t scalar_accesses = 0;
  int64_t lanes = 0;
  int64_t lane_capacity = 0;
  int64_t products = 0;
  int64_t product_capacity = 0;
  double us = 0;  // on an average core, in all launches
  double conflict_us = 0;
};

struct Advice {
  std::string kind;
  Location where;  // empty if it is about the whole launch
  std::string text;
  double gain = 1;  // if all advice of its kind is taken
};

struct KernelProfile {
  std::string kernel;
  std::string soc;
  int64_t cores = 0;  // how many such blocks run at once
  int64_t cube_cores_each = 0;
  int64_t vector_cores_each = 1;
  int64_t launches = 0;
  std::vector<BlockCounts> blocks;
  MemoryUse ub{"UB"};
  std::vector<MemoryUse> cube_memories;
  std::vector<LineCounts> lines;
  Estimate estimate;

  void Add(const Json& launch);
  std::string_view CoreNoun() const { return cube_cores_each > 0 ? "cube core" : "vector core"; }
  int64_t Total(int64_t LineCounts::*field) const;
};

// Launches are added up for each kernel and number of blocks.
class KernelProfiles {
 public:
  void Add(const Json& launch);
  const std::vector<KernelProfile>& all() const { return profiles_; }

 private:
  std::vector<KernelProfile> profiles_;
  std::map<std::pair<std::string, size_t>, size_t> places_;
};

Json ToJson(const KernelProfile& profile);

std::vector<Advice> AdviceFor(const KernelProfile& profile);

std::string Picture(const KernelProfile& profile);

}  // namespace foothill::watch
