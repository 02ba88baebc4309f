#pragma once

#include <span>
#include <string_view>

#include "hccl/mesh.h"

namespace foothill::hccl {

// Ranks pair their messages by the order of the calls, whichever stream reaches them first. A
// communicator numbers its collectives, and apart from them the sends from each rank to each other.
struct Turn {
  bool is_collective = true;
  uint32_t number = 0;
};

// Host memory that goes to a rank or comes from it. That may be this rank itself.
struct Message {
  uint32_t peer;
  Turn turn;
  std::span<std::byte> bytes;
};

// Moves all the messages side by side. Both ends of each must agree on its size, and on `call`,
// which says in words what they are doing. A rank must receive all that it sends to itself.
void ExchangeMessages(Mesh& mesh, uint32_t rank, std::string_view call,
                      std::span<const Message> outgoing, std::span<const Message> incoming,
                      Deadline deadline);

}  // namespace foothill::hccl
