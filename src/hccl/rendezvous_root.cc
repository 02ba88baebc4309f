#include <poll.h>

#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <system_error>
#include <thread>

#include "base/blocked_signals.h"
#include "base/error.h"
#include "hccl/rendezvous.h"
#include "hccl/socket.h"

namespace foothill::hccl {
namespace {

// A connection that stays silent holds up the root for no longer than this.
Deadline Soon() { return Deadline::clock::now() + std::chrono::seconds(20); }

class Root {
 public:
  Root(Socket listener, uint64_t key) : listener_(std::move(listener)), key_(key) {}

  void Serve() noexcept {
    Verdict verdict{};
    try {
      do {
        AwaitConnection();
        Admit(listener_.Accept());
      } while (members_.empty() || members_.size() < ranks_);
    } catch (const std::exception& error) {
      std::string_view(error.what()).copy(verdict.data(), verdict.size() - 1);
    }
    if (refused_) Answer(*refused_, 0, verdict);
    for (const auto& [rank, member] : members_) Answer(member.socket, rank, verdict);
  }

 private:
  struct Member {
    Socket socket;
    std::vector<Endpoint> ends;
  };

  // A member has nothing more to say, so any event on its socket means that it has gone.
  void AwaitConnection() const {
    std::vector<pollfd> watched;
    watched.reserve(members_.size() + 1);
    for (const auto& [rank, member] : members_)
      watched.push_back({member.socket.descriptor(), POLLIN, 0});
    watched.push_back({listener_.descriptor(), POLLIN, 0});
    while (poll(watched.data(), watched.size(), -1) < 0) {
      if (errno != EINTR) throw std::system_error(errno, std::generic_category());
    }
    for (auto each = watched.begin(); const auto& [rank, member] : members_) {
      if ((each++)->revents != 0)
        Fail(HCCL_E_REMOTE, "rank {} ended or gave up before all the ranks had joined", rank);
    }
  }

  void Admit(Socket socket) {
    Greeting greeting{};
    std::vector<Endpoint> ends;
    try {
      socket.Read(std::as_writable_bytes(std::span(&greeting, 1)), Soon());
    } catch (const std::system_error&) {
      return;  // Something other than a rank has connected.
    }
    if (greeting.key != key_ || greeting.ranks > kMostRanks || greeting.rank >= greeting.ranks)
      return;
    ends.resize(greeting.ranks);
    socket.Read(std::as_writable_bytes(std::span(ends)), Soon());
    if (members_.empty()) ranks_ = greeting.ranks;
    if (greeting.ranks == ranks_ && !members_.contains(greeting.rank)) {
      members_.emplace(greeting.rank, Member{std::move(socket), std::move(ends)});
      return;
    }
    refused_.emplace(std::move(socket));
    if (greeting.ranks == ranks_) Fail(HCCL_E_PARA, "two callers are both rank {}", greeting.rank);
    Fail(HCCL_E_PARA, "nRanks is {} on rank {}, but {} on rank {}", greeting.ranks, greeting.rank,
         ranks_, members_.begin()->first);
  }

  void Answer(const Socket& socket, uint32_t rank, const Verdict& verdict) const noexcept {
    try {
      socket.Write(std::as_bytes(std::span(verdict)), Soon());
      if (verdict[0] != '\0') return;
      std::vector<Endpoint> ends;
      ends.reserve(members_.size());
      for (const auto& [peer, member] : members_) ends.push_back(member.ends[rank]);
      socket.Write(std::as_bytes(std::span(ends)), Soon());
    } catch (const std::exception&) {
      return;  // The rank has gone, and the others find that out when they connect to it.
    }
  }

  Socket listener_;
  uint64_t key_;
  uint32_t ranks_ = 0;
  std::map<uint32_t, Member> members_;
  std::optional<Socket> refused_;
};

}  // namespace

RootInfo StartRoot(const std::string& ip) {
  Socket listener = Socket::Listen(ip);
  std::random_device random;
  RootInfo info{.key = std::uniform_int_distribution<uint64_t>()(random),
                .port = listener.LocalAddress().port};
  ip.copy(info.ip.data(), info.ip.size() - 1);
  const BlockedSignals blocked;
  std::thread(&Root::Serve, Root(std::move(listener), info.key)).detach();
  return info;
}

}  // namespace foothill::hccl
