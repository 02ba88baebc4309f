#include "hccl/collectives.h"

#include <algorithm>

namespace foothill::hccl {
namespace {

// Pieces in a row that are the same memory share one copy.
std::vector<Message> CopyToHost(std::span<const Piece> pieces, std::vector<HostBytes>& copies) {
  std::vector<Message> messages;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i == 0 || pieces[i].bytes != pieces[i - 1].bytes) copies.emplace_back(pieces[i].bytes);
    messages.push_back({pieces[i].peer, pieces[i].turn, copies.back().span()});
  }
  return messages;
}

// Sends each rank its share, and reduces the shares that come to this one.
void ReduceOwnShare(Communicator& communicator, std::string_view call, Turn turn,
                    Reduction reduction, std::span<const Message> shares,
                    std::span<std::byte> result) {
  const HostBytes parts(result.size() * communicator.ranks());
  std::vector<Message> incoming;
  for (uint32_t peer = 0; peer < communicator.ranks(); ++peer)
    incoming.push_back({peer, turn, parts.span().subspan(peer * result.size(), result.size())});
  communicator.Exchange(call, shares, incoming);
  reduction.type->reduce(reduction.op, parts.span(), result);
}

}  // namespace

void MovePieces(Communicator& communicator, std::string_view call, std::span<const Piece> outgoing,
                std::span<const Piece> incoming) {
  std::vector<HostBytes> copies;
  const std::vector<Message> sent = CopyToHost(outgoing, copies);
  std::vector<Message> received;
  for (const Piece& piece : incoming)
    received.push_back({piece.peer, piece.turn, copies.emplace_back(piece.bytes.size).span()});
  communicator.Exchange(call, sent, received);
  for (size_t i = 0; i < incoming.size(); ++i) incoming[i].bytes.CopyFrom(received[i].bytes);
}

void ReduceScatter(Communicator& communicator, std::string_view call, Turn turn,
                   Reduction reduction, std::span<const Piece> shares, const DeviceBytes& output) {
  std::vector<HostBytes> copies;
  const HostBytes result(output.size);
  ReduceOwnShare(communicator, call, turn, reduction, CopyToHost(shares, copies), result.span());
  output.CopyFrom(result.span());
}

void ReduceTo(std::optional<uint32_t> root, Communicator& communicator, std::string_view call,
              Turn turn, Reduction reduction, const DeviceBytes& input, const DeviceBytes& output) {
  const HostBytes whole(input);
  const size_t count = input.size / reduction.type->size;
  const auto start_of = [&](uint32_t rank) {
    return count * rank / communicator.ranks() * reduction.type->size;
  };
  std::vector<Message> shares;
  for (uint32_t peer = 0; peer < communicator.ranks(); ++peer) {
    shares.push_back(
        {peer, turn, whole.span().subspan(start_of(peer), start_of(peer + 1) - start_of(peer))});
  }
  const std::span<std::byte> own = shares[communicator.rank()].bytes;
  ReduceOwnShare(communicator, call, turn, reduction, shares, own);

  const auto gets_result = [&](uint32_t rank) { return root.value_or(rank) == rank; };
  std::vector<Message> outgoing;
  for (uint32_t peer = 0; peer < communicator.ranks(); ++peer) {
    if (gets_result(peer)) outgoing.push_back({peer, turn, own});
  }
  if (!gets_result(communicator.rank())) return communicator.Exchange(call, outgoing, {});
  communicator.Exchange(call, outgoing, shares);
  output.CopyFrom(whole.span());
}

}  // namespace foothill::hccl
