#include "hccl/exchange.h"

#include <algorithm>
#include <deque>

#include "base/error.h"
#include "hccl/hccl_types.h"

namespace foothill::hccl {
namespace {

// This travels beside each message, so that ranks whose calls differ get an error that says how.
struct Label {
  Label() = default;
  Label(std::string_view text, size_t size) : bytes(size) {
    text.copy(call.data(), call.size() - 1);
  }
  bool operator==(const Label&) const = default;

  uint64_t bytes = 0;
  std::array<char, 120> call{};
};

// A tag has the turn, the size and a bit for labels. With the size in it, a message cannot meet
// room of another size, at which Gloo would end the process. The top bit is left to the mesh.
uint64_t TagOf(Turn turn, bool is_label, uint64_t bytes) {
  constexpr int kSizeBits = 40;
  constexpr int kNumberBits = 21;
  const uint64_t kind = (turn.is_collective ? 2 : 0) + (is_label ? 1 : 0);
  const uint64_t number = turn.number % (uint64_t{1} << kNumberBits);
  return (kind << kNumberBits | number) << kSizeBits | bytes % (uint64_t{1} << kSizeBits);
}

void RequireAgreement(const Label& ours, Label theirs, uint32_t peer) {
  if (ours == theirs) return;
  theirs.call.back() = '\0';
  Fail(HCCL_E_PARA, "rank {} sends {} bytes for {}, but this rank expects {} bytes for {}", peer,
       theirs.bytes, theirs.call.data(), ours.bytes, ours.call.data());
}

void DeliverToSelf(uint32_t rank, std::string_view call, std::span<const Message> outgoing,
                   std::span<const Message> incoming) {
  auto sent = std::ranges::find(outgoing, rank, &Message::peer);
  for (const Message& message : incoming) {
    if (message.peer != rank) continue;
    RequireAgreement({call, message.bytes.size()}, {call, sent->bytes.size()}, rank);
    if (sent->bytes.data() != message.bytes.data())
      std::ranges::copy(sent->bytes, message.bytes.begin());
    sent = std::ranges::find(sent + 1, outgoing.end(), rank, &Message::peer);
  }
}

}  // namespace

void ExchangeMessages(Mesh& mesh, uint32_t rank, std::string_view call,
                      std::span<const Message> outgoing, std::span<const Message> incoming,
                      Deadline deadline) {
  struct Arrival {
    const Message* message;
    Label label{};
    std::unique_ptr<Transfer> transfer{};
  };
  DeliverToSelf(rank, call, outgoing, incoming);
  std::deque<Label> sent_labels;
  std::deque<Arrival> arrivals;
  std::vector<std::unique_ptr<Transfer>> transfers;
  for (const Message& message : incoming) {
    const auto& [peer, turn, bytes] = message;
    if (peer == rank) continue;
    Arrival& arrival = arrivals.emplace_back(Arrival{&message});
    arrival.transfer = mesh.Receive(peer, TagOf(turn, true, 0),
                                    std::as_writable_bytes(std::span(&arrival.label, 1)));
    if (!bytes.empty())
      transfers.push_back(mesh.Receive(peer, TagOf(turn, false, bytes.size()), bytes));
  }
  for (const auto& [peer, turn, bytes] : outgoing) {
    if (peer == rank) continue;
    const Label& label = sent_labels.emplace_back(call, bytes.size());
    transfers.push_back(mesh.Send(peer, TagOf(turn, true, 0), std::as_bytes(std::span(&label, 1))));
    if (!bytes.empty())
      transfers.push_back(mesh.Send(peer, TagOf(turn, false, bytes.size()), bytes));
  }
  for (const Arrival& arrival : arrivals) {
    arrival.transfer->Wait(deadline);
    RequireAgreement({call, arrival.message->bytes.size()}, arrival.label, arrival.message->peer);
  }
  for (const auto& transfer : transfers) transfer->Wait(deadline);
}

}  // namespace foothill::hccl
