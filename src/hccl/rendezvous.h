// How ranks find each other. The root is a thread of the process that called HcclGetRootInfo. Each
// rank sends it a Greeting and its endpoints, and gets back a Verdict and the endpoints of its
// peers.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <string>

#include "hccl/hccl_types.h"
#include "hccl/mesh.h"

namespace foothill::hccl {

inline constexpr uint32_t kMostRanks = 1024;

// This is the start of an HcclRootInfo.
struct RootInfo {
  static constexpr std::array<char, 8> kMagic = {'f', 'h', 'h', 'c', 'c', 'l', '0', '1'};

  std::array<char, 8> magic = kMagic;
  uint64_t key = 0;  // It is random, so that a rank never joins another job's root.
  uint16_t port = 0;
  std::array<char, 70> ip{};

  std::string Ip() const { return {ip.data(), strnlen(ip.data(), ip.size())}; }
};
static_assert(sizeof(RootInfo) <= sizeof(HcclRootInfo));

struct Greeting {
  uint64_t key;
  uint32_t rank;
  uint32_t ranks;
};

// This is the reason why the ranks cannot meet, or is empty.
using Verdict = std::array<char, 128>;

// The root ends once it has answered the ranks.
RootInfo StartRoot(const std::string& ip);

// Waits for all the ranks, and connects to them.
std::unique_ptr<Mesh> JoinRanks(const RootInfo& root, uint32_t rank, uint32_t ranks);

}  // namespace foothill::hccl
