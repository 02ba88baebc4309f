// The TCP sockets over which ranks find each other. Failures are std::system_error.
#pragma once

#include <sys/socket.h>

#include <span>
#include <string>
#include <utility>

#include "hccl/mesh.h"

namespace foothill::hccl {

struct Address {
  std::string ip;
  uint16_t port = 0;
};

Address AddressFrom(const sockaddr& address);

class Socket {
 public:
  // The system chooses the port.
  static Socket Listen(const std::string& ip);
  static Socket Connect(const Address& address, Deadline deadline);

  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~Socket();

  int descriptor() const { return descriptor_; }
  Address LocalAddress() const;

  Socket Accept() const;
  void Write(std::span<const std::byte> data, Deadline deadline) const;
  void Read(std::span<std::byte> room, Deadline deadline) const;

 private:
  explicit Socket(int descriptor);
  void Await(short events, Deadline deadline) const;

  int descriptor_;
};

}  // namespace foothill::hccl
