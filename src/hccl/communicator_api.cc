// Making communicators, asking about them, and ending them.
#include <cstring>
#include <future>

#include "base/bytes.h"
#include "hccl/environment.h"
#include "hccl/guard.h"
#include "hccl/handles.h"
#include "hccl/hccl.h"

namespace foothill::hccl {
namespace {

constexpr const char* kLoopback = "127.0.0.1";

void CheckRankCount(uint32_t ranks, std::string_view argument) {
  if (ranks == 0 || ranks > kMostRanks)
    Fail(HCCL_E_PARA, "{} is {}, but must be from 1 to {}", argument, ranks, kMostRanks);
}

void InitRank(uint32_t ranks, const HcclRootInfo* root, uint32_t rank, HcclComm* comm) {
  NotNull(comm, "comm");
  CheckRankCount(ranks, "nRanks");
  if (rank >= ranks) Fail(HCCL_E_PARA, "rank is {}, but must be less than nRanks, {}", rank, ranks);
  *comm = NewHandle(
      std::make_shared<Communicator>(LoadAs<RootInfo>(NotNull(root, "rootInfo")), rank, ranks));
}

void InitAllRanks(std::span<const int32_t> devices, HcclComm* comms) {
  uint32_t device_count = 0;
  CheckAcl(aclrtGetDeviceCount(&device_count));
  for (const int32_t device : devices) {
    if (static_cast<uint32_t>(device) >= device_count)
      Fail(HCCL_E_PARA, "devices has {}, but FOOTHILL_DEVICES is {}", device, device_count);
  }
  LoadMeshModule();
  const RootInfo root = StartRoot(kLoopback);
  const auto ranks = static_cast<uint32_t>(devices.size());
  // Each rank waits for the others, so each needs a thread.
  std::vector<std::future<std::shared_ptr<Communicator>>> joining(ranks);
  for (uint32_t rank = 0; rank < ranks; ++rank) {
    joining[rank] = std::async(std::launch::async,
                               [=] { return std::make_shared<Communicator>(root, rank, ranks); });
  }
  std::vector<std::shared_ptr<Communicator>> joined(ranks);
  for (uint32_t rank = 0; rank < ranks; ++rank) joined[rank] = joining[rank].get();
  for (uint32_t rank = 0; rank < ranks; ++rank) comms[rank] = NewHandle(joined[rank]);
}

}  // namespace
}  // namespace foothill::hccl

using namespace foothill::hccl;  // NOLINT(google-build-using-namespace): the C names must be global

HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo) {
  return Guard(__func__, [&] {
    NotNull(rootInfo, "rootInfo");
    LoadMeshModule();
    const RootInfo root = StartRoot(ChosenIp().value_or(kLoopback));
    foothill::StoreAs(root, rootInfo->internal);
  });
}

HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                HcclComm* comm) {
  return Guard(__func__, [&] { InitRank(nRanks, rootInfo, rank, comm); });
}

HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                      const HcclCommConfig* /*config*/, HcclComm* comm) {
  return Guard(__func__, [&] { InitRank(nRanks, rootInfo, rank, comm); });
}

HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms) {
  return Guard(__func__, [&] {
    CheckRankCount(ndev, "ndev");
    InitAllRanks({NotNull(devices, "devices"), ndev}, NotNull(comms, "comms"));
  });
}

HcclResult HcclCommDestroy(HcclComm comm) {
  return Guard(__func__, [&] { EndHandle(comm); });
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize) {
  return Guard(__func__, [&] { *NotNull(rankSize, "rankSize") = CommunicatorOf(comm)->ranks(); });
}

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
  return Guard(__func__, [&] { *NotNull(rank, "rank") = CommunicatorOf(comm)->rank(); });
}

HcclResult HcclGetCommName(HcclComm comm, char* commName) {
  return Guard(__func__, [&] {
    const std::string name = CommunicatorOf(comm)->name();
    std::memcpy(NotNull(commName, "commName"), name.c_str(), name.size() + 1);
  });
}

HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError) {
  return Guard(__func__,
               [&] { *NotNull(asyncError, "asyncError") = CommunicatorOf(comm)->failure(); });
}
