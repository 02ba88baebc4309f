#include "aicore/observers/uninitialized.h"

#include "base/bytes.h"

namespace foothill::checks {
namespace {

ByteRange BitsOf(ByteRange bytes) { return {8 * bytes.begin, 8 * bytes.end}; }

ByteRange BitsOf(const aicore::Track& track, ByteRange lanes) {
  const int64_t first = 8 * track.address + track.first_bit;
  return {first + lanes.begin * track.lane_bits, first + lanes.end * track.lane_bits};
}

bool IsChosen(const aicore::Track& track, int64_t lane) {
  const int64_t bit = track.choice_bit + lane;
  return (track.choice[bit / 8] >> bit % 8 & 1) == static_cast<int>(track.chosen);
}

}  // namespace

void Uninitialized::On(const aicore::BlockBegan& /*event*/) {
  unwritten_.Clear();
  exposed_.Clear();
  unwritten_.Assign(BitsOf({0, core_.local().capacity()}), {});
  unwritten_.Assign({8 * aicore::OriginOf(isa::Space::kL1), INT64_MAX}, {});
}

void Uninitialized::On(const aicore::UbExposed& event) {
  unwritten_.Erase(BitsOf(event.range));
  exposed_.Assign(BitsOf(event.range), true);
}

void Uninitialized::Spoil(ByteRange bits, const Origin& origin) {
  unwritten_.Assign(bits, origin);
  exposed_.ForEach(bits, [&](ByteRange part, bool /*value*/) { unwritten_.Erase(part); });
}

void Uninitialized::Collect(const aicore::Track& source, int64_t lanes) {
  const ByteRange all = BitsOf(source, {0, lanes});
  unwritten_.ForEach(all, [&](ByteRange bits, const Origin& origin) {
    const ByteRange some{(bits.begin - all.begin) / source.lane_bits,
                         DivideUp(bits.end - all.begin, source.lane_bits)};
    if (source.choice == nullptr) return spoiled_lanes_.push_back({some, PassedOn(origin, bits)});
    for (int64_t lane = some.begin; lane < some.end; ++lane) {
      const int64_t first = lane;
      while (lane < some.end && IsChosen(source, lane)) ++lane;
      if (lane > first) spoiled_lanes_.push_back({{first, lane}, PassedOn(origin, bits)});
    }
  });
}

void Uninitialized::On(const aicore::Flowed& flow) {
  spoiled_lanes_.clear();
  for (const aicore::Track& source : flow.from) Collect(source, flow.lanes);
  unwritten_.Erase(BitsOf(flow.to, {0, flow.lanes}));
  for (const auto& [lanes, origin] : spoiled_lanes_) Spoil(BitsOf(flow.to, lanes), origin);
}

void Uninitialized::On(const aicore::Folded& fold) {
  std::optional<Origin> spoiled;
  for (const ByteRange source : fold.from) {
    unwritten_.ForEach(BitsOf(source), [&](ByteRange bits, const Origin& origin) {
      spoiled = PassedOn(origin, bits);
    });
  }
  spoiled ? Spoil(BitsOf(fold.to), *spoiled) : unwritten_.Erase(BitsOf(fold.to));
}

void Uninitialized::On(const aicore::SentToGm& sent) const {
  int64_t bits = 0;
  int64_t first = 0;
  Origin origin;
  unwritten_.ForEach(BitsOf(sent.range), [&](ByteRange part, const Origin& from) {
    if (bits == 0) std::tie(first, origin) = std::pair(part.begin / 8 - sent.range.begin, from);
    bits += part.end - part.begin;
  });
  if (bits == 0) return;
  const bool computed = origin.call.name != nullptr;
  aicore::Fault fault{
      Kind::kUninitialized,
      fmt::format("sends {} bytes to GM, of which {}, from byte {} on, {}",
                  sent.range.end - sent.range.begin, DivideUp<int64_t>(bits, 8), first,
                  computed ? fmt::format("come from {} that was never written",
                                         aicore::NameOf(origin.space))
                           : "were never written")};
  if (computed)
    fault.note = Note{aicore::LocationOf(origin.call.site),
                      fmt::format("{} read the unwritten bytes here", origin.call.name)};
  if (aicore::SpaceOf(sent.range.begin) == isa::Space::kL0c)
    fault.remedy =
        "load every fractal that Mmad reads, and let a tile's first Mmad set cmatrixInitVal";
  core_.Report(Severity::kError, fault);
}

}  // namespace foothill::checks
