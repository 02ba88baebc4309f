#include "hccl/communicator.h"

#include <unistd.h>

#include <tuple>

#include "hccl/environment.h"
#include "hccl/exchange.h"
#include "hccl/guard.h"

namespace foothill::hccl {

Communicator::Communicator(const RootInfo& root, uint32_t rank, uint32_t ranks)
    : rank_(rank),
      ranks_(ranks),
      name_(fmt::format("{}_{}", root.Ip(), root.port)),
      process_(getpid()),
      timeout_(ExecTimeout()),
      mesh_(JoinRanks(root, rank, ranks)),
      sends_(ranks),
      receives_(ranks) {}

Communicator::~Communicator() {
  // A forked child lacks the mesh's threads, and would wait for them for ever.
  if (getpid() != process_) std::ignore = mesh_.release();
}

uint32_t Communicator::CheckedRank(uint32_t rank, std::string_view argument) const {
  if (rank >= ranks_)
    Fail(HCCL_E_PARA, "{} is {}, but must be less than the {} ranks", argument, rank, ranks_);
  return rank;
}

void Communicator::LaunchCollective(const char* function, aclrtStream stream,
                                    std::function<void(Turn)> work) {
  const Turn turn{true, collectives_};
  Launch(function, stream, [turn, work = std::move(work)] { work(turn); });
  ++collectives_;  // A call that was refused takes no turn.
}

void Communicator::Launch(const char* function, aclrtStream stream, std::function<void()> work) {
  RequireUsable();
  order_.Launch(function, stream, [self = shared_from_this(), work = std::move(work)] {
    self->RequireUsable();
    try {
      work();
    } catch (...) {
      self->Break(ResultOfCurrentException());
      throw;
    }
  });
}

void Communicator::Exchange(std::string_view call, std::span<const Message> outgoing,
                            std::span<const Message> incoming) {
  ExchangeMessages(*mesh_, rank_, call, outgoing, incoming, Deadline::clock::now() + timeout_);
}

void Communicator::RequireUsable() const {
  if (getpid() != process_)
    Fail(HCCL_E_UNAVAIL, "the communicator belongs to the process from which this one was forked");
  if (const HcclResult failure = failure_; failure != HCCL_SUCCESS)
    Fail(failure, "earlier work of the communicator has failed");
}

void Communicator::Break(HcclResult failure) {
  HcclResult none = HCCL_SUCCESS;
  if (failure_.compare_exchange_strong(none, failure)) mesh_->Break();
}

}  // namespace foothill::hccl
