// What things cost on an Atlas A2, in cycles. docs/timing.md gives each figure's source. Those
// marked "assumed" have none.
#pragma once

#include <algorithm>
#include <array>

#include "aicore/memory/spaces.h"

namespace foothill::timing {

// A launch is timed as it is, and at once as it would be after each change that the profile
// advises.
enum Variant : uint8_t {
  kAsItIs,
  kTwoBuffers,
  kNoBankConflicts,
  kLargeCopies,
  kNoScalarGm,
  kVariants
};

struct Times {
  // NOLINTNEXTLINE(google-explicit-constructor): a cost is mostly the same in all variants
  Times(double all = 0) { of.fill(all); }

  Times& operator+=(const Times& other) {
    for (size_t i = 0; i < of.size(); ++i) of[i] += other.of[i];
    return *this;
  }
  friend Times operator+(Times a, const Times& b) { return a += b; }
  friend Times operator-(Times a, const Times& b) {
    for (size_t i = 0; i < a.of.size(); ++i) a.of[i] -= b.of[i];
    return a;
  }
  bool operator==(const Times&) const = default;

  void Reach(const Times& other) {
    for (size_t i = 0; i < of.size(); ++i) of[i] = std::max(of[i], other.of[i]);
  }

  std::array<double, kVariants> of;
};

// A pipe takes the next instruction after `occupancy`, and the result is there `latency` later.
struct Cost {
  Times occupancy;
  Times latency;
};

struct Chip {
  double cycles_per_us;
  double hbm_bytes_per_us;  // reads and writes together
  double l2_bytes_per_us;
};

inline Chip ChipOf(const Soc& soc) {
  constexpr double kL2BytesPerCycle = 128;  // for each cube core; fitted to one matmul
  const bool is_b4 = soc.name == "Ascend910B4";
  const double cycles_per_us = is_b4 || soc.family == kAscend950 ? 1650 : 1800;
  return {cycles_per_us, is_b4 ? 0.59e6 : 1.18e6,
          kL2BytesPerCycle * soc.cube_cores * cycles_per_us};
}

inline constexpr double kLaunchUs = 3;

inline constexpr double kIssueCycles = 8;        // assumed, for each call of the interface
inline constexpr double kScalarUbCycles = 35;    // fitted to one attention kernel
inline constexpr double kScalarGmCycles = 60;    // assumed, for a mix of cache hits and misses
inline constexpr double kCrossCoreCycles = 300;  // assumed

inline constexpr double kLeastVectorCycles = 4;
inline constexpr double kVectorLatency = 35;
inline constexpr double kCubeLatency = 23;

struct CopyRate {
  double latency;
  double bytes_per_cycle;
};

inline constexpr CopyRate kGmToUb{190, 126};
inline constexpr CopyRate kUbToGm{90, 73};
inline constexpr CopyRate kGmToL1{196, 171};
inline constexpr CopyRate kGmToL1InFractals{800, 157};
inline constexpr CopyRate kL1ToL0a{2, 256};
inline constexpr CopyRate kL1ToL0b{2, 128};
inline constexpr CopyRate kL0cToGm{75, 123};
inline constexpr CopyRate kUbToUb{kVectorLatency, 256};

inline constexpr double kLeastCopyCycles = 20;   // assumed, for a copy to or from GM
inline constexpr int64_t kGmGranuleBytes = 128;  // assumed: a row in GM costs whole ones
inline constexpr int64_t kCacheLineBytes = 512;
inline constexpr int64_t kTinyCopyBytes = 256;

// Successive data blocks of the UB are in successive groups of banks.
inline constexpr int64_t kBankGroups = 16;

}  // namespace foothill::timing
