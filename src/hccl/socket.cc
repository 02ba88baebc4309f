#include "hccl/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

namespace foothill::hccl {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

[[noreturn]] void ThrowSystemError(int code = errno) {
  throw std::system_error(code, std::generic_category());
}

std::unique_ptr<addrinfo, void (*)(addrinfo*)> Parse(const Address& address) {
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* parsed = nullptr;
  if (getaddrinfo(address.ip.c_str(), std::to_string(address.port).c_str(), &hints, &parsed) != 0)
    ThrowSystemError(EADDRNOTAVAIL);
  return {parsed, freeaddrinfo};
}

// Returns how many bytes a call of send or recv has moved.
size_t Progress(ssize_t result) {
  if (result < 0 && errno != EAGAIN && errno != EINTR) ThrowSystemError();
  if (result == 0) ThrowSystemError(ECONNRESET);
  return std::max<ssize_t>(result, 0);
}

}  // namespace

Address AddressFrom(const sockaddr& address) {
  std::array<char, NI_MAXHOST> ip{};
  std::array<char, NI_MAXSERV> port{};
  const socklen_t size = address.sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  if (getnameinfo(&address, size, ip.data(), ip.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    ThrowSystemError(EAFNOSUPPORT);
  return {ip.data(), static_cast<uint16_t>(std::stoi(port.data()))};
}

Socket::Socket(int descriptor) : descriptor_(descriptor) {
  if (descriptor < 0) ThrowSystemError();
}

Socket::~Socket() {
  if (descriptor_ < 0) return;
  // Closing alone would leave the socket open in any child that was forked meanwhile.
  shutdown(descriptor_, SHUT_RDWR);
  close(descriptor_);
}

Socket Socket::Listen(const std::string& ip) {
  const auto local = Parse({ip, 0});
  Socket listener(socket(local->ai_family, SOCK_STREAM | kSocketFlags, 0));
  if (bind(listener.descriptor_, local->ai_addr, local->ai_addrlen) != 0 ||
      listen(listener.descriptor_, SOMAXCONN) != 0)
    ThrowSystemError();
  return listener;
}

Socket Socket::Connect(const Address& address, Deadline deadline) {
  const auto remote = Parse(address);
  Socket connection(socket(remote->ai_family, SOCK_STREAM | kSocketFlags, 0));
  if (connect(connection.descriptor_, remote->ai_addr, remote->ai_addrlen) != 0 &&
      errno != EINPROGRESS)
    ThrowSystemError();
  connection.Await(POLLOUT, deadline);
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(connection.descriptor_, SOL_SOCKET, SO_ERROR, &error, &size);
  if (error != 0) ThrowSystemError(error);
  return connection;
}

Address Socket::LocalAddress() const {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  if (getsockname(descriptor_, address, &size) != 0) ThrowSystemError();
  return AddressFrom(*address);
}

Socket Socket::Accept() const {
  return Socket(accept4(descriptor_, nullptr, nullptr, kSocketFlags));
}

void Socket::Write(std::span<const std::byte> data, Deadline deadline) const {
  while (!data.empty()) {
    Await(POLLOUT, deadline);
    data = data.subspan(Progress(send(descriptor_, data.data(), data.size(), MSG_NOSIGNAL)));
  }
}

void Socket::Read(std::span<std::byte> room, Deadline deadline) const {
  while (!room.empty()) {
    Await(POLLIN, deadline);
    room = room.subspan(Progress(recv(descriptor_, room.data(), room.size(), 0)));
  }
}

void Socket::Await(short events, Deadline deadline) const {
  pollfd watched{descriptor_, events, 0};
  while (watched.revents == 0) {
    const int64_t left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
    if (left <= 0) ThrowSystemError(ETIMEDOUT);
    if (poll(&watched, 1, static_cast<int>(std::min<int64_t>(left, INT_MAX))) < 0 && errno != EINTR)
      ThrowSystemError();
  }
}

}  // namespace foothill::hccl
