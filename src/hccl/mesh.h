// What libhccl.so asks of the module that holds Gloo. Failures are Errors with an HcclResult.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace foothill::hccl {

using Deadline = std::chrono::steady_clock::time_point;

// One end of the connection between two ranks, in a form that only the module understands.
struct Endpoint {
  uint32_t size = 0;
  std::array<char, 252> bytes{};
};

// A send or a receive that is under way. Its memory must outlive it.
class Transfer {
 public:
  virtual ~Transfer() = default;
  virtual void Wait(Deadline deadline) = 0;
};

// A connection from one rank to each of the others. Many threads may use it at once.
class Mesh {
 public:
  // The mesh keeps this tag for itself.
  static constexpr uint64_t kReservedTag = UINT64_MAX;

  virtual ~Mesh() = default;

  // Both lists have an entry for each rank, and this rank's own is unused.
  virtual std::vector<Endpoint> Endpoints() const = 0;
  virtual void Connect(std::span<const Endpoint> remote_ends) = 0;

  // Sends meet the receives of the same tag in order. The two must have the same size.
  virtual std::unique_ptr<Transfer> Send(uint32_t peer, uint64_t tag,
                                         std::span<const std::byte> data) = 0;
  virtual std::unique_ptr<Transfer> Receive(uint32_t peer, uint64_t tag,
                                            std::span<std::byte> room) = 0;

  // Fails all transfers from now on, here and on the ranks at their other ends.
  virtual void Break() = 0;
};

struct MeshOptions {
  uint32_t rank;
  uint32_t ranks;
  std::string ip;  // The mesh listens on this address alone.
  std::chrono::seconds connect_timeout;
};

using OpenMesh = std::unique_ptr<Mesh> (*)(const MeshOptions&);

// Loads the module at the first call, and refuses if this build has none.
OpenMesh LoadMeshModule();

}  // namespace foothill::hccl
