// The histogram, and the table that docs/hans-format.md derives from it.
#pragma once

#include "codec/table_rules.h"
#include "engines/cuda/device/hans_planes.h"

namespace foothill::cuda {

inline constexpr int kSymbols = 256;
inline constexpr int kEscape = kSymbols;  // its place among a table's entries

template <int kBytes>
struct HansCount {
  static constexpr int kThreads = 512;
  static constexpr int kBlocksAtOnce = 4;
  using Job = HansJob;

  // Few symbols are common. With a column for each lane, a warp's atomics never share a bank.
  struct Shared {
    uint32_t counts[kSymbols * kWarp];
  };

  static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared) {
    for (int i = ThreadIndex(); i < kSymbols * kWarp; i += kThreads) shared.counts[i] = 0;
    SyncBlock();
    for (int64_t first = (int64_t{BlockIndex()} * kThreads + ThreadIndex()) * kChunk;
         first < job.count; first += int64_t{BlockCount()} * kThreads * kChunk) {
      const Packet symbols = SymbolsOf(Plane<kBytes>::At(job.elements, first));
      FOOTHILL_UNROLL
      for (int i = 0; i < kChunk; ++i)
        AddToShared(&shared.counts[(symbols.words[i / 4] >> i % 4 * 8 & 0xFF) * kWarp + Lane()], 1);
    }
    SyncBlock();
    if (ThreadIndex() >= kSymbols) return;
    uint64_t total = 0;
    for (int i = 0; i < kWarp; ++i)
      total += shared.counts[ThreadIndex() * kWarp + (Lane() + i) % kWarp];
    if (total != 0) AddToGlobal(&job.state->counts[ThreadIndex()], total);
  }
};

// In shared memory, where one warp derives it. Each lane writes only every 32nd entry, its own.
class DraftTable {
 public:
  FOOTHILL_DEVICE void Derive(const int32_t (&histogram)[kSymbols], Mode wanted) {
    int64_t total = 0;
    for (int s = Lane(); s < kSymbols; s += kWarp) total += histogram[s];
    total = WarpSum(total);
    const bool exists = wanted != Mode::kRaw && Weigh(histogram, wanted, total);
    int64_t bits = 8 * codec::kOneBit;
    if (exists) {
      Apportion(total, 1 << codec::RulesOf(wanted).probability_bits);
      bits = CostInAll(wanted) / total;
    }
    if (Lane() != 0) return;
    mode_ = exists ? wanted : Mode::kRaw;
    bits_ = bits;
  }

  FOOTHILL_DEVICE Mode mode() const { return mode_; }
  FOOTHILL_DEVICE int64_t bits() const { return bits_; }

  // 0 for a symbol that has no entry.
  FOOTHILL_DEVICE uint32_t FrequencyOf(int entry) const { return shares_[entry]; }

 private:
  static FOOTHILL_DEVICE int BestWindow(const int32_t (&histogram)[kSymbols]) {
    int64_t best = 0;
    for (int first = codec::kZeroKeys + Lane(); first + codec::kWindowKeys <= kSymbols;
         first += kWarp) {
      int64_t sum = 0;
      for (int i = 0; i < codec::kWindowKeys; ++i) sum += histogram[codec::SymbolOf(first + i)];
      const int64_t ranked = sum << 8 | (255 - first);
      best = ranked > best ? ranked : best;
    }
    return 255 - static_cast<int>(WarpMax(best) & 0xFF);
  }

  // False if no symbol gets an entry.
  FOOTHILL_DEVICE bool Weigh(const int32_t (&histogram)[kSymbols], Mode mode, int64_t total) {
    const codec::ModeRules rules = codec::RulesOf(mode);
    const int window = BestWindow(histogram);
    int entries = 0;
    for (int s = Lane(); s < kSymbols; s += kWarp) {
      const int key = codec::KeyOf(static_cast<uint8_t>(s));
      const bool is_reachable = mode == Mode::kWide || key < codec::kZeroKeys ||
                                (key >= window && key < window + codec::kWindowKeys);
      weights_[s] = is_reachable && histogram[s] * rules.rarest >= total ? histogram[s] : 0;
      entries += weights_[s] != 0 ? 1 : 0;
    }
    for (entries = WarpSum(entries); entries > static_cast<int>(rules.most_entries); --entries) {
      int64_t least = INT64_MAX;
      for (int s = Lane(); s < kSymbols; s += kWarp) {
        if (weights_[s] != 0 && (weights_[s] << 8 | s) < least) least = weights_[s] << 8 | s;
      }
      const auto dropped = static_cast<int>(-WarpMax(-least) & 0xFF);
      if (dropped % kWarp == Lane()) weights_[dropped] = 0;
    }
    int64_t covered = 0;
    for (int s = Lane(); s < kSymbols; s += kWarp) covered += weights_[s];
    covered = WarpSum(covered);
    if (Lane() == kEscape % kWarp) weights_[kEscape] = total - covered;
    return entries > 0;
  }

  // The entry that should rather take the step; -1 is none.
  FOOTHILL_DEVICE int Worthier(int a, int b, int step) const {
    if (a < 0 || b < 0) return a < 0 ? b : a;
    const int64_t lead =
        step * (weights_[a] * (2 * shares_[b] + step) - weights_[b] * (2 * shares_[a] + step));
    return lead > 0 || (lead == 0 && a < b) ? a : b;
  }

  FOOTHILL_DEVICE void Apportion(int64_t total, int slots) {
    int sum = 0;
    for (int i = Lane(); i <= kEscape; i += kWarp) {
      const auto share = static_cast<int>((weights_[i] * slots + total / 2) / total);
      shares_[i] = share == 0 && (weights_[i] != 0 || i == kEscape) ? 1 : share;
      sum += shares_[i];
    }
    sum = WarpSum(sum);
    const int step = sum < slots ? 1 : -1;
    for (; sum != slots; sum += step) {
      SyncWarp();
      int pick = -1;
      for (int i = Lane(); i <= kEscape; i += kWarp) {
        if (shares_[i] != 0 && shares_[i] + step != 0) pick = Worthier(pick, i, step);
      }
      pick = WarpReduce(pick, [&](int a, int b) { return Worthier(a, b, step); });
      SyncWarp();
      if (pick % kWarp == Lane()) shares_[pick] += step;
    }
  }

  FOOTHILL_DEVICE int64_t CostInAll(Mode mode) const {
    int64_t cost = 0;
    for (int i = Lane(); i <= kEscape; i += kWarp) {
      if (shares_[i] == 0) continue;
      const int whole_bits = codec::RulesOf(mode).probability_bits + (i == kEscape ? 8 : 0);
      cost += weights_[i] *
              (whole_bits * codec::kOneBit - codec::FixedLog2(static_cast<uint32_t>(shares_[i])));
    }
    return WarpSum(cost);
  }

  int64_t weights_[kSymbols + 1];
  int shares_[kSymbols + 1];
  int64_t bits_;
  Mode mode_;
};

// In the shared memory of a block that has a thread for each symbol. All call each function.
struct TableMaker {
  static constexpr int kThreads = kSymbols;

  // Returns the pdf's checksum.
  FOOTHILL_DEVICE codec::Checksum TakePdf(int32_t own_count) {
    histogram[ThreadIndex()] = own_count > 0 ? own_count : 0;
    Sums own;
    own.Add(static_cast<uint32_t>(own_count), 4 * ThreadIndex());
    return sums.Total(own);
  }

  // Stores all that the block coders need. The draft may be raw.
  FOOTHILL_DEVICE void Publish(const DraftTable& draft, codec::Checksum pdf_checksum,
                               gpu::HansState* state) {
    const int symbol = ThreadIndex();
    if (draft.mode() == Mode::kRaw) {
      if (symbol == 0) Store(gpu::HansTable{Mode::kRaw, 0, 0, pdf_checksum}, &state->table);
      return;
    }
    const uint32_t slots = 1U << codec::RulesOf(draft.mode()).probability_bits;
    const uint32_t escape_start = slots - draft.FrequencyOf(kEscape);
    uint32_t start = 0;
    for (int before = 0; before < symbol; ++before) start += draft.FrequencyOf(before);
    starts[symbol] = start;
    SyncBlock();

    const bool escapes = draft.FrequencyOf(symbol) == 0;
    Store(EncodeEntryOf(escapes ? escape_start : start,
                        draft.FrequencyOf(escapes ? kEscape : symbol), escapes),
          &state->by_symbol[symbol]);
    for (auto slot = static_cast<uint32_t>(symbol); slot < slots; slot += kThreads) {
      int owner = 0;  // the last symbol that starts no later
      for (int half = kSymbols / 2; half > 0; half /= 2)
        owner += starts[owner + half] <= slot ? half : 0;
      Store(slot >= escape_start
                ? draft.FrequencyOf(kEscape) << 20 | (slot - escape_start) << 8
                : draft.FrequencyOf(owner) << 20 | (slot - starts[owner]) << 8 | owner,
            &state->by_slot[slot]);
    }
    if (WarpIndex() != 0) return;
    uint32_t commonest = 0;
    for (int s = Lane(); s < kSymbols; s += kWarp) {
      const uint32_t ranked = draft.FrequencyOf(s) << 8 | (255 - s);
      commonest = ranked > commonest ? ranked : commonest;
    }
    const auto padding = static_cast<uint8_t>(~WarpMax(commonest));
    if (symbol == 0)
      Store(gpu::HansTable{draft.mode(), padding, escape_start, pdf_checksum}, &state->table);
  }

  // The quotient is then exact for any state below 2^31.
  static FOOTHILL_DEVICE gpu::EncodeEntry EncodeEntryOf(uint32_t start, uint32_t frequency,
                                                        bool escapes) {
    uint32_t shift = 0;
    while (1U << shift < frequency) ++shift;
    return {static_cast<uint32_t>(((uint64_t{1} << (31 + shift)) + frequency - 1) / frequency),
            frequency << 20 | start << 8 | (escapes ? 0x80 : 0) | shift};
  }

  int32_t histogram[kSymbols];
  uint32_t starts[kSymbols];
  SumsOfWarps<kThreads> sums;
};

struct HansChooseTable {
  static constexpr int kThreads = TableMaker::kThreads;
  using Job = HansJob;

  struct Shared {
    TableMaker maker;
    DraftTable drafts[2];  // narrow and wide
  };

  static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared) {
    int32_t count = 0;
    if (job.statistic) {
      const auto counted = Load<uint64_t>(&job.state->counts[ThreadIndex()]);
      count = counted < INT32_MAX ? static_cast<int32_t>(counted) : INT32_MAX;
      Store(count, job.pdf + ThreadIndex());
    } else {
      count = Load<int32_t>(job.pdf + ThreadIndex());
    }
    const codec::Checksum pdf_checksum = shared.maker.TakePdf(count);
    if (WarpIndex() < 2) {
      shared.drafts[WarpIndex()].Derive(shared.maker.histogram,
                                        WarpIndex() == 0 ? Mode::kNarrow : Mode::kWide);
    }
    SyncBlock();
    const Mode mode =
        codec::ChooseMode(shared.drafts[0].bits(), shared.drafts[1].bits(), job.element_bytes);
    if (mode != Mode::kRaw) {
      shared.maker.Publish(shared.drafts[mode == Mode::kWide ? 1 : 0], pdf_checksum, job.state);
    } else if (ThreadIndex() == 0) {
      Store(gpu::HansTable{Mode::kRaw, 0, 0, pdf_checksum}, &job.state->table);
    }
  }
};

}  // namespace foothill::cuda
