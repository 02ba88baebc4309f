#pragma once

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "hccl/exchange.h"
#include "hccl/rendezvous.h"
#include "hccl/stream_order.h"

namespace foothill::hccl {

class Communicator : public std::enable_shared_from_this<Communicator> {
 public:
  // Waits for all the ranks.
  Communicator(const RootInfo& root, uint32_t rank, uint32_t ranks);
  ~Communicator();

  uint32_t rank() const { return rank_; }
  uint32_t ranks() const { return ranks_; }
  const std::string& name() const { return name_; }
  HcclResult failure() const { return failure_; }

  // Returns `rank` if the communicator has such a rank.
  uint32_t CheckedRank(uint32_t rank, std::string_view argument) const;

  // These queue work on the stream. Once any work has failed, all later work fails on every rank.
  void LaunchCollective(const char* function, aclrtStream stream, std::function<void(Turn)> work);
  void Launch(const char* function, aclrtStream stream, std::function<void()> work);

  // These count the sends to a rank, and the receives from it, that have been queued.
  std::atomic<uint32_t>& sends(uint32_t peer) { return sends_[peer]; }
  std::atomic<uint32_t>& receives(uint32_t peer) { return receives_[peer]; }

  // Queued work calls this. It is ExchangeMessages, within the time limit.
  void Exchange(std::string_view call, std::span<const Message> outgoing,
                std::span<const Message> incoming);

 private:
  void RequireUsable() const;
  void Break(HcclResult failure);

  const uint32_t rank_;
  const uint32_t ranks_;
  const std::string name_;
  const pid_t process_;
  const std::chrono::seconds timeout_;
  std::unique_ptr<Mesh> mesh_;
  StreamOrder order_;
  std::atomic<HcclResult> failure_ = HCCL_SUCCESS;
  std::atomic<uint32_t> collectives_ = 0;
  std::vector<std::atomic<uint32_t>> sends_;
  std::vector<std::atomic<uint32_t>> receives_;
};

}  // namespace foothill::hccl
