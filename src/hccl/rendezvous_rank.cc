#include <system_error>

#include "base/error.h"
#include "hccl/environment.h"
#include "hccl/exchange.h"
#include "hccl/rendezvous.h"
#include "hccl/socket.h"

namespace foothill::hccl {
namespace {

Socket ConnectToRoot(const RootInfo& root, Deadline deadline) {
  const Address address{root.Ip(), root.port};
  try {
    return Socket::Connect(address, deadline);
  } catch (const std::system_error& error) {
    Fail(
        HCCL_E_TCP_CONNECT,
        "the root at {}, port {}, cannot be reached: {}. A rootInfo serves one communicator, while "
        "its process lives. Between machines, set HCCL_IF_IP or HCCL_SOCKET_IFNAME",
        address.ip, address.port, error.what());
  }
}

std::vector<Endpoint> TradeEndpoints(const Socket& root, const Greeting& greeting,
                                     std::vector<Endpoint> ends, Deadline deadline) {
  try {
    root.Write(std::as_bytes(std::span(&greeting, 1)), deadline);
    root.Write(std::as_bytes(std::span(ends)), deadline);
    Verdict verdict{};
    root.Read(std::as_writable_bytes(std::span(verdict)), deadline);
    verdict.back() = '\0';
    if (verdict[0] != '\0') Fail(HCCL_E_TCP_CONNECT, "{}", verdict.data());
    root.Read(std::as_writable_bytes(std::span(ends)), deadline);
    return ends;
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::timed_out)
      Fail(HCCL_E_TIMEOUT, "not all {} ranks joined within HCCL_CONNECT_TIMEOUT", greeting.ranks);
    Fail(HCCL_E_TCP_CONNECT, "the root ended before all the ranks had joined: {}", error.what());
  }
}

// Without this, a rank could end while another is still connecting to it, and fail that one.
void AwaitOtherRanks(Mesh& mesh, uint32_t rank, uint32_t ranks, Deadline deadline) {
  std::vector<Message> empty(ranks);
  for (uint32_t peer = 0; peer < ranks; ++peer) empty[peer].peer = peer;
  ExchangeMessages(mesh, rank, "joining", empty, empty, deadline);
}

}  // namespace

std::unique_ptr<Mesh> JoinRanks(const RootInfo& root, uint32_t rank, uint32_t ranks) {
  const OpenMesh open = LoadMeshModule();
  if (root.magic != RootInfo::kMagic)
    Fail(HCCL_E_PARA, "rootInfo does not hold what HcclGetRootInfo wrote");
  const std::optional<std::string> chosen_ip = ChosenIp();
  const std::chrono::seconds timeout = ConnectTimeout();
  const Deadline deadline = Deadline::clock::now() + timeout;
  const Socket socket = ConnectToRoot(root, deadline);
  // The address that reaches the root is loopback exactly when the root's is.
  std::unique_ptr<Mesh> mesh = open({.rank = rank,
                                     .ranks = ranks,
                                     .ip = chosen_ip.value_or(socket.LocalAddress().ip),
                                     .connect_timeout = timeout});
  mesh->Connect(TradeEndpoints(socket, {root.key, rank, ranks}, mesh->Endpoints(), deadline));
  AwaitOtherRanks(*mesh, rank, ranks, Deadline::clock::now() + timeout);
  return mesh;
}

}  // namespace foothill::hccl
