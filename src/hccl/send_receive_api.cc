// Sends and receives between two ranks: alone, in batches, and in groups.
#include <algorithm>

#include "hccl/collectives.h"
#include "hccl/guard.h"
#include "hccl/handles.h"
#include "hccl/hccl.h"

namespace foothill::hccl {
namespace {

// The sends and receives that go on side by side, as one piece of a stream's work.
struct Batch {
  void Add(bool sends, const void* buffer, std::string_view name, uint64_t count, HcclDataType type,
           uint32_t peer, std::string_view peer_name) {
    (sends ? outgoing : incoming)
        .push_back({communicator->CheckedRank(peer, peer_name),
                    DeviceBytes::Of(buffer, name, ElementTypeOf(type, "dataType"), count)});
  }

  std::shared_ptr<Communicator> communicator;
  aclrtStream stream;
  std::vector<Piece> outgoing{};
  std::vector<Piece> incoming{};
};

struct Group {
  int depth = 0;
  std::vector<Batch> batches;
};
thread_local Group group;

void LaunchBatch(const char* function, Batch batch) {
  Communicator& communicator = *batch.communicator;
  const auto to_self = std::ranges::count(batch.outgoing, communicator.rank(), &Piece::peer);
  const auto from_self = std::ranges::count(batch.incoming, communicator.rank(), &Piece::peer);
  if (to_self != from_self) {
    Fail(
        HCCL_E_PARA,
        "rank {} has {} sends to itself and {} receives from itself; they must be in pairs, within "
        "one batch or group",
        communicator.rank(), to_self, from_self);
  }
  for (Piece& piece : batch.outgoing) piece.turn = {false, communicator.sends(piece.peer)++};
  for (Piece& piece : batch.incoming) piece.turn = {false, communicator.receives(piece.peer)++};
  try {
    communicator.Launch(function, batch.stream, [batch] {
      MovePieces(*batch.communicator, "a send", batch.outgoing, batch.incoming);
    });
  } catch (...) {
    // A call that was refused takes no turn.
    for (const Piece& piece : batch.outgoing) --communicator.sends(piece.peer);
    for (const Piece& piece : batch.incoming) --communicator.receives(piece.peer);
    throw;
  }
}

void LaunchOrHoldBack(const char* function, Batch batch) {
  if (group.depth == 0) return LaunchBatch(function, std::move(batch));
  const auto held = std::ranges::find_if(group.batches, [&](const Batch& each) {
    return each.communicator == batch.communicator && each.stream == batch.stream;
  });
  if (held == group.batches.end()) return group.batches.push_back(std::move(batch));
  std::ranges::copy(batch.outgoing, std::back_inserter(held->outgoing));
  std::ranges::copy(batch.incoming, std::back_inserter(held->incoming));
}

}  // namespace
}  // namespace foothill::hccl

using namespace foothill::hccl;  // NOLINT(google-build-using-namespace): the C names must be global

HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank,
                    HcclComm comm, aclrtStream stream) {
  return Guard(__func__, [&] {
    Batch batch{CommunicatorOf(comm), stream};
    batch.Add(true, sendBuf, "sendBuf", count, dataType, destRank, "destRank");
    LaunchOrHoldBack("HcclSend", std::move(batch));
  });
}

HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank,
                    HcclComm comm, aclrtStream stream) {
  return Guard(__func__, [&] {
    Batch batch{CommunicatorOf(comm), stream};
    batch.Add(false, recvBuf, "recvBuf", count, dataType, srcRank, "srcRank");
    LaunchOrHoldBack("HcclRecv", std::move(batch));
  });
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm,
                             aclrtStream stream) {
  return Guard(__func__, [&] {
    Batch batch{CommunicatorOf(comm), stream};
    for (const HcclSendRecvItem& item : std::span(NotNull(sendRecvInfo, "sendRecvInfo"), itemNum)) {
      if (item.sendRecvType != HCCL_SEND && item.sendRecvType != HCCL_RECV) {
        foothill::Fail(HCCL_E_PARA, "sendRecvType is {}, but must be HCCL_SEND or HCCL_RECV",
                       static_cast<int>(item.sendRecvType));
      }
      batch.Add(item.sendRecvType == HCCL_SEND, item.buf, "buf", item.count, item.dataType,
                item.remoteRank, "remoteRank");
    }
    LaunchOrHoldBack("HcclBatchSendRecv", std::move(batch));
  });
}

HcclResult HcclGroupStart() {
  ++group.depth;
  return HCCL_SUCCESS;
}

HcclResult HcclGroupEnd() {
  return Guard(__func__, [] {
    if (group.depth == 0) foothill::Fail(HCCL_E_PARA, "this thread has not called HcclGroupStart");
    if (--group.depth > 0) return;
    for (Batch& batch : std::exchange(group.batches, {}))
      LaunchBatch("HcclGroupEnd", std::move(batch));
  });
}
