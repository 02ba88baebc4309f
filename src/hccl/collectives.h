// The work of the collectives. Each reads all its input before it writes, so buffers may overlap.
// `call` is as for ExchangeMessages.
#pragma once

#include <optional>
#include <vector>

#include "hccl/buffers.h"
#include "hccl/communicator.h"

namespace foothill::hccl {

// Device memory that goes to a rank or comes from it.
struct Piece {
  uint32_t peer;
  DeviceBytes bytes;
  Turn turn{};
};

struct Reduction {
  const ElementType* type;
  HcclReduceOp op;
};

// Everything that has no arithmetic is this.
void MovePieces(Communicator& communicator, std::string_view call, std::span<const Piece> outgoing,
                std::span<const Piece> incoming);

// `shares` has a piece for each rank, which that rank reduces.
void ReduceScatter(Communicator& communicator, std::string_view call, Turn turn,
                   Reduction reduction, std::span<const Piece> shares, const DeviceBytes& output);

// Without a root, every rank gets the result. Each element is reduced by one rank alone, so they
// all get the same bits.
void ReduceTo(std::optional<uint32_t> root, Communicator& communicator, std::string_view call,
              Turn turn, Reduction reduction, const DeviceBytes& input, const DeviceBytes& output);

}  // namespace foothill::hccl
