// Each collective checks its arguments, and says which memory goes to which rank.
#include "hccl/collectives.h"
#include "hccl/guard.h"
#include "hccl/handles.h"
#include "hccl/hccl.h"

namespace foothill::hccl {
namespace {

using Pieces = std::vector<Piece>;

// One call of a collective's C function.
class Collective {
 public:
  Collective(const char* function, HcclComm comm, aclrtStream stream)
      : function_(function),
        communicator_(CommunicatorOf(comm)),
        stream_(stream),
        call_(function) {}

  // Returns whether this rank is the root.
  bool SetRoot(uint32_t root) {
    root_ = communicator_->CheckedRank(root, "root");
    call_ += fmt::format(" with root {}", root);
    return root == communicator_->rank();
  }

  Pieces ToOthers(const DeviceBytes& bytes) const {
    Pieces pieces = ToAll(bytes);
    pieces.erase(pieces.begin() + communicator_->rank());
    return pieces;
  }

  Pieces ToAll(const DeviceBytes& bytes) const {
    return ForEachRank([&](uint32_t) { return bytes; });
  }

  Pieces EvenPieces(const void* buffer, std::string_view name, const ElementType& type,
                    uint64_t count) const {
    return ForEachRank(
        [&](uint32_t rank) { return DeviceBytes::Of(buffer, name, type, count, count * rank); });
  }

  Pieces UnevenPieces(const void* buffer, std::string_view name, const ElementType& type,
                      const void* counts, const void* displacements) const {
    return ForEachRank([&](uint32_t rank) {
      return DeviceBytes::Of(buffer, name, type, static_cast<const uint64_t*>(counts)[rank],
                             static_cast<const uint64_t*>(displacements)[rank]);
    });
  }

  void LaunchMove(Pieces outgoing, Pieces incoming) {
    Launch([outgoing = std::move(outgoing), incoming = std::move(incoming)](
               Communicator& communicator, std::string_view call, Turn turn) {
      MovePieces(communicator, call, InTurn(outgoing, turn), InTurn(incoming, turn));
    });
  }

  void LaunchReduceScatter(const ElementType& type, HcclReduceOp op, Pieces shares,
                           DeviceBytes output) {
    Launch([reduction = SetReduction(type, op), shares = std::move(shares), output](
               Communicator& communicator, std::string_view call, Turn turn) {
      ReduceScatter(communicator, call, turn, reduction, InTurn(shares, turn), output);
    });
  }

  void LaunchReduce(const ElementType& type, HcclReduceOp op, DeviceBytes input,
                    DeviceBytes output) {
    call_ += fmt::format(" of {} elements", input.size / type.size);
    Launch([root = root_, reduction = SetReduction(type, op), input, output](
               Communicator& communicator, std::string_view call, Turn turn) {
      ReduceTo(root, communicator, call, turn, reduction, input, output);
    });
  }

 private:
  static Pieces InTurn(Pieces pieces, Turn turn) {
    for (Piece& piece : pieces) piece.turn = turn;
    return pieces;
  }

  template <class BytesOf>
  Pieces ForEachRank(const BytesOf& bytes_of) const {
    Pieces pieces;
    for (uint32_t rank = 0; rank < communicator_->ranks(); ++rank)
      pieces.push_back({rank, bytes_of(rank)});
    return pieces;
  }

  Reduction SetReduction(const ElementType& type, HcclReduceOp op) {
    if (type.reduce == nullptr)
      Fail(HCCL_E_NOT_SUPPORT, "dataType is {}, which can be moved but not reduced", type.name);
    call_ += fmt::format(" ({}, {})", type.name, NameOf(op));
    return {&type, op};
  }

  template <class Work>
  void Launch(Work work) {
    communicator_->LaunchCollective(
        function_, stream_,
        [&communicator = *communicator_, call = call_, work = std::move(work)](Turn turn) {
          work(communicator, call, turn);
        });
  }

  const char* function_;
  std::shared_ptr<Communicator> communicator_;
  aclrtStream stream_;
  std::string call_;  // All that the ranks must agree on is added to this.
  std::optional<uint32_t> root_;
};

template <class Body>
HcclResult GuardCollective(const char* function, HcclComm comm, aclrtStream stream,
                           const Body& body) noexcept {
  return Guard(function, [&] { body(Collective(function, comm, stream)); });
}

}  // namespace
}  // namespace foothill::hccl

using namespace foothill::hccl;  // NOLINT(google-build-using-namespace): the C names must be global

HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType,
                         HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const ElementType& type = ElementTypeOf(dataType, "dataType");
    call.LaunchReduce(type, op, DeviceBytes::Of(sendBuf, "sendBuf", type, count),
                      DeviceBytes::Of(recvBuf, "recvBuf", type, count));
  });
}

HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType,
                      HcclReduceOp op, uint32_t root, HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const ElementType& type = ElementTypeOf(dataType, "dataType");
    const bool is_root = call.SetRoot(root);
    call.LaunchReduce(type, op, DeviceBytes::Of(sendBuf, "sendBuf", type, count),
                      DeviceBytes::Of(recvBuf, "recvBuf", type, is_root ? count : 0));
  });
}

HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount,
                             HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                             aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const ElementType& type = ElementTypeOf(dataType, "dataType");
    call.LaunchReduceScatter(type, op, call.EvenPieces(sendBuf, "sendBuf", type, recvCount),
                             DeviceBytes::Of(recvBuf, "recvBuf", type, recvCount));
  });
}

HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls,
                              void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                              HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const ElementType& type = ElementTypeOf(dataType, "dataType");
    call.LaunchReduceScatter(
        type, op,
        call.UnevenPieces(sendBuf, "sendBuf", type, NotNull(sendCounts, "sendCounts"),
                          NotNull(sendDispls, "sendDispls")),
        DeviceBytes::Of(recvBuf, "recvBuf", type, recvCount));
  });
}

HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root,
                         HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const auto bytes = DeviceBytes::Of(buf, "buf", ElementTypeOf(dataType, "dataType"), count);
    if (call.SetRoot(root)) return call.LaunchMove(call.ToOthers(bytes), {});
    call.LaunchMove({}, {{root, bytes}});
  });
}

HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                       uint32_t root, HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const ElementType& type = ElementTypeOf(dataType, "dataType");
    const bool is_root = call.SetRoot(root);
    call.LaunchMove(is_root ? call.EvenPieces(sendBuf, "sendBuf", type, recvCount) : Pieces(),
                    {{root, DeviceBytes::Of(recvBuf, "recvBuf", type, recvCount)}});
  });
}

HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType,
                         HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const ElementType& type = ElementTypeOf(dataType, "dataType");
    call.LaunchMove(call.ToAll(DeviceBytes::Of(sendBuf, "sendBuf", type, sendCount)),
                    call.EvenPieces(recvBuf, "recvBuf", type, sendCount));
  });
}

HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf, const void* recvCounts,
                          const void* recvDispls, HcclDataType dataType, HcclComm comm,
                          aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    const ElementType& type = ElementTypeOf(dataType, "dataType");
    call.LaunchMove(call.ToAll(DeviceBytes::Of(sendBuf, "sendBuf", type, sendCount)),
                    call.UnevenPieces(recvBuf, "recvBuf", type, NotNull(recvCounts, "recvCounts"),
                                      NotNull(recvDispls, "recvDispls")));
  });
}

HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType,
                        const void* recvBuf, uint64_t recvCount, HcclDataType recvType,
                        HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    call.LaunchMove(
        call.EvenPieces(sendBuf, "sendBuf", ElementTypeOf(sendType, "sendType"), sendCount),
        call.EvenPieces(recvBuf, "recvBuf", ElementTypeOf(recvType, "recvType"), recvCount));
  });
}

HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls,
                         HcclDataType sendType, const void* recvBuf, const void* recvCounts,
                         const void* rdispls, HcclDataType recvType, HcclComm comm,
                         aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [&](Collective&& call) {
    call.LaunchMove(
        call.UnevenPieces(sendBuf, "sendBuf", ElementTypeOf(sendType, "sendType"),
                          NotNull(sendCounts, "sendCounts"), NotNull(sdispls, "sdispls")),
        call.UnevenPieces(recvBuf, "recvBuf", ElementTypeOf(recvType, "recvType"),
                          NotNull(recvCounts, "recvCounts"), NotNull(rdispls, "rdispls")));
  });
}

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream) {
  return GuardCollective(__func__, comm, stream, [](Collective&& call) {
    call.LaunchMove(call.ToOthers({}), call.ToOthers({}));
  });
}
