// Follows docs/hans-format.md section by section. Single letters in comments are that page's.
#include "codec/reference_decoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

namespace foothill::reference {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr uint64_t kLoopElements = 64;
constexpr uint64_t kMinCoreElements = 32768;
constexpr uint64_t kMaxCoreElements = uint64_t{2047} << 20;
constexpr uint64_t kMaxElements = uint64_t{1} << 36;
constexpr uint64_t kMaxCores = 56;
constexpr uint64_t kMaxRoom = uint64_t{1} << 56;
constexpr uint64_t kHeaderBytes = 512;
constexpr uint64_t kBlockElements = 131072;
constexpr uint64_t kBlockHeaderBytes = 32;
constexpr uint64_t kAlignment = 32;
constexpr size_t kSymbols = 256;
constexpr size_t kStreams = 4;
constexpr size_t kLanes = 32;

// Blocks and the table share these numbers; a table of mode kRaw is no table.
constexpr uint64_t kRaw = 1;
constexpr uint64_t kConstant = 2;
constexpr uint64_t kNarrow = 3;
constexpr uint64_t kWide = 4;

void Require(bool holds, const char* reason) {
  if (!holds) throw std::runtime_error(reason);
}

uint64_t RoundUp(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

// Every offset that comes from the stream passes through here.
Bytes Slice(Bytes bytes, uint64_t offset, uint64_t size, const char* reason) {
  Require(offset <= bytes.size() && size <= bytes.size() - offset, reason);
  return bytes.subspan(offset, size);
}

uint64_t LittleEndian(Bytes bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= uint64_t{bytes[i]} << (8 * i);
  return value;
}

// The four buffers

void CheckTensor(const HansStream& stream) {
  Require(stream.element_bytes == 2 || stream.element_bytes == 4, "bad element size");
  Require(stream.count % kLoopElements == 0 && stream.count >= kMinCoreElements &&
              stream.count <= kMaxElements,
          "bad element count");
  // This also bounds the output by the size of memory that the caller really has.
  Require(stream.mantissa.size() == stream.count * (stream.element_bytes - 1),
          "wrong mantissa size");
}

void AppendElements(const HansStream& stream, Bytes symbols, std::vector<uint8_t>& elements) {
  const uint64_t low_bytes = stream.element_bytes - 1;
  uint64_t next = elements.size() / stream.element_bytes * low_bytes;
  for (const uint8_t symbol : symbols) {
    for (uint64_t i = 0; i < low_bytes; ++i) elements.push_back(stream.mantissa[next++]);
    elements.push_back(symbol);
  }
}

// Checksums

// Returns A and B as they are stored, read as one 64-bit number.
uint64_t Checksum(Bytes bytes, uint32_t added_to_a = 0) {
  uint32_t a = added_to_a;
  uint32_t b = 0;
  for (size_t i = 0; i < bytes.size() / 2; ++i) {
    const uint64_t word = LittleEndian(bytes.subspan(2 * i, 2));
    a = static_cast<uint32_t>(a + word);
    b = static_cast<uint32_t>(b + (i + 1) * word);
  }
  return a | uint64_t{b} << 32;
}

uint64_t PdfChecksum(const std::array<int32_t, kSymbols>& pdf) {
  std::array<uint8_t, 4 * kSymbols> bytes{};
  for (size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<uint8_t>(static_cast<uint32_t>(pdf[i / 4]) >> (8 * (i % 4)));
  }
  return Checksum(bytes);
}

// The header

struct Header {
  uint64_t cores = 0;
  uint64_t fixed_loops = 0;
  uint64_t other_loops = 0;
  std::array<uint64_t, kMaxCores> fixed_bytes{};
  std::array<uint64_t, kMaxCores> var_bytes{};
  uint64_t room = 0;  // S
  uint64_t table_mode = 0;
};

uint64_t Slot(Bytes slots, size_t index) { return LittleEndian(slots.subspan(4 * index, 4)); }

uint64_t SlotPair(Bytes slots, size_t index) { return LittleEndian(slots.subspan(4 * index, 8)); }

// Checks the slots that can have only one value, given the decoder's arguments.
void CheckKnownSlots(const HansStream& stream, Bytes slots) {
  Require(Slot(slots, 0) == 12138, "bad magic number");
  Require(Slot(slots, 5) == 1, "unknown format version");
  Require(SlotPair(slots, 126) == Checksum(slots.first(4 * 126)), "bad header checksum");
  Require(Slot(slots, 2) == stream.count / kLoopElements, "wrong element count");
  Require(SlotPair(slots, 6) == PdfChecksum(stream.pdf), "wrong pdf");
  Require(Slot(slots, 122) == (stream.reshuff ? 1u : 0u), "wrong reshuff");
  Require(Slot(slots, 123) == stream.element_bytes, "wrong element size");
  Require(Slot(slots, 125) == 0, "reserved header slot is not 0");
}

void CheckCoreSizes(const Header& header, bool reshuff) {
  for (uint64_t core = 0; core < kMaxCores; ++core) {
    const uint64_t total = header.fixed_bytes[core] + header.var_bytes[core];
    Require(core < header.cores || total == 0, "an unused core has bytes");
    Require(header.fixed_bytes[core] == (reshuff ? total : std::min(total, header.room)),
            "a core's bytes are wrongly split between fixed and var");
  }
}

Header ReadHeader(const HansStream& stream) {
  const Bytes slots = Slice(stream.fixed, 0, kHeaderBytes, "fixed is shorter than the header");
  CheckKnownSlots(stream, slots);

  Header header;
  header.cores = Slot(slots, 1);
  header.fixed_loops = Slot(slots, 3);
  header.other_loops = Slot(slots, 4);
  for (size_t core = 0; core < kMaxCores; ++core) {
    header.fixed_bytes[core] = Slot(slots, 8 + core);
    header.var_bytes[core] = Slot(slots, 64 + core);
  }
  header.room = SlotPair(slots, 120);
  header.table_mode = Slot(slots, 124);

  Require(header.cores >= 1 &&
              header.cores <= std::min(stream.count / kMinCoreElements, kMaxCores) &&
              stream.count / header.cores <= kMaxCoreElements,
          "bad number of cores");
  Require(header.room % kAlignment == 0 && header.room <= (stream.reshuff ? 0 : kMaxRoom),
          "bad room per core");
  Require(header.table_mode == kRaw || header.table_mode == kNarrow || header.table_mode == kWide,
          "bad table mode");
  CheckCoreSizes(header, stream.reshuff);
  return header;
}

// Cores and blocks

struct Core {
  uint64_t elements = 0;
  Bytes in_fixed;
  Bytes in_var;
};

std::vector<Core> LocateCores(const HansStream& stream, const Header& header) {
  const uint64_t share = stream.count / kLoopElements / header.cores * kLoopElements;  // P
  std::vector<Core> cores(header.cores);
  uint64_t fixed_offset = kHeaderBytes;
  uint64_t var_offset = 0;
  for (uint64_t c = 0; c < header.cores; ++c) {
    Core& core = cores[c];
    core.elements = c + 1 < header.cores ? share : stream.count - c * share;
    core.in_fixed = Slice(stream.fixed, fixed_offset, header.fixed_bytes[c], "fixed is too short");
    core.in_var = Slice(stream.var, var_offset, header.var_bytes[c], "var is too short");
    fixed_offset += stream.reshuff ? header.fixed_bytes[c] : header.room;
    var_offset += header.var_bytes[c];
  }
  return cores;
}

// A block can straddle the two buffers, so a core's bytes are copied together.
std::vector<uint8_t> JoinBytes(const Core& core) {
  std::vector<uint8_t> bytes(core.in_fixed.begin(), core.in_fixed.end());
  bytes.insert(bytes.end(), core.in_var.begin(), core.in_var.end());
  return bytes;
}

// A block

struct Block {
  uint64_t size = 0;
  uint64_t mode = 0;
  uint8_t symbol = 0;
  Bytes body;
  std::array<Bytes, kStreams> streams;
};

// Reads the block of `count` symbols that `bytes` starts with.
Block ReadBlock(Bytes bytes, uint64_t count, uint32_t number) {
  const Bytes head = Slice(bytes, 0, kBlockHeaderBytes, "a block starts past its core's bytes");
  Block block;
  block.size = LittleEndian(head.subspan(8, 4));
  block.mode = head[12];
  block.symbol = head[13];
  Require(block.size >= kBlockHeaderBytes &&
              block.size <= kBlockHeaderBytes + RoundUp(count, kAlignment),
          "bad block size");
  const Bytes whole = Slice(bytes, 0, block.size, "a block ends past its core's bytes");
  Require(LittleEndian(head.first(8)) == Checksum(whole.subspan(8), number), "bad block checksum");
  Require(block.mode >= kRaw && block.mode <= kWide, "bad block mode");
  Require(block.mode == kConstant || block.symbol == 0, "a symbol in a block that is not constant");
  Require(LittleEndian(head.subspan(14, 2)) == 0, "reserved block bytes are not 0");

  const Bytes payload = whole.subspan(kBlockHeaderBytes);
  uint64_t stream_bytes = 0;
  for (size_t i = 0; i < kStreams; ++i) {
    const uint64_t size = LittleEndian(head.subspan(16 + 4 * i, 4));
    block.streams[i] = Slice(payload, stream_bytes, size, "a stream ends past its block");
    stream_bytes += size;
  }
  Require(block.mode == kNarrow || block.mode == kWide || stream_bytes == 0,
          "streams in a raw or constant block");
  const uint64_t body_bytes = block.mode == kRaw ? count : stream_bytes;
  Require(payload.size() == RoundUp(body_bytes, kAlignment), "block size does not fit its body");
  block.body = payload.first(body_bytes);
  return block;
}

// The table

struct Coding {
  uint64_t mode;
  uint64_t slots;  // M
  size_t most_candidates;
  uint64_t rarity;  // R
  size_t state_bytes;
  uint64_t lowest_state;  // L
  uint64_t state_limit;
  size_t refill_bytes;  // u / 8
};

constexpr Coding kNarrowCoding = {.mode = kNarrow,
                                  .slots = 1u << 8,
                                  .most_candidates = 15,
                                  .rarity = 2048,
                                  .state_bytes = 2,
                                  .lowest_state = 1u << 8,
                                  .state_limit = 1u << 16,
                                  .refill_bytes = 1};

constexpr Coding kWideCoding = {.mode = kWide,
                                .slots = 1u << 12,
                                .most_candidates = 255,
                                .rarity = 16384,
                                .state_bytes = 4,
                                .lowest_state = 1u << 15,
                                .state_limit = 1u << 31,
                                .refill_bytes = 2};

constexpr size_t kWindowKeys = 15;

// T is below 2^39, so no product of a weight with M, R or 2f + 1 overflows.
struct Histogram {
  std::array<uint64_t, kSymbols> counts{};  // h
  uint64_t total = 0;                       // T
};

struct Entry {
  bool is_escape = false;
  uint8_t symbol = 0;
  uint64_t weight = 0;
  uint64_t frequency = 0;
  uint64_t start = 0;
};

struct Table {
  Coding coding;
  std::vector<Entry> entries;
  std::vector<size_t> owners;  // each slot's index in `entries`
};

Histogram ReadHistogram(const std::array<int32_t, kSymbols>& pdf) {
  Histogram histogram;
  for (size_t symbol = 0; symbol < kSymbols; ++symbol) {
    histogram.counts[symbol] = static_cast<uint64_t>(std::max(pdf[symbol], 0));
    histogram.total += histogram.counts[symbol];
  }
  return histogram;
}

// Returns the window's first key.
size_t FindWindow(const Histogram& histogram) {
  size_t best = 2;
  uint64_t best_sum = 0;
  for (size_t first = 2; first + kWindowKeys <= kSymbols; ++first) {
    uint64_t sum = 0;
    for (size_t key = first; key < first + kWindowKeys; ++key) {
      sum += histogram.counts[std::rotr(static_cast<uint8_t>(key), 1)];
    }
    if (sum > best_sum) {
      best = first;
      best_sum = sum;
    }
  }
  return best;
}

bool HasNarrowKey(uint8_t symbol, size_t window) {
  const size_t key = std::rotl(symbol, 1);
  return key <= 1 || (key >= window && key < window + kWindowKeys);
}

std::vector<Entry> FindCandidates(const Histogram& histogram, const Coding& coding) {
  const size_t window = FindWindow(histogram);
  std::vector<Entry> candidates;
  for (size_t s = 0; s < kSymbols; ++s) {
    const auto symbol = static_cast<uint8_t>(s);
    const uint64_t count = histogram.counts[s];
    if (count == 0 || count * coding.rarity < histogram.total) continue;
    if (coding.mode == kNarrow && !HasNarrowKey(symbol, window)) continue;
    candidates.push_back({.symbol = symbol, .weight = count});
  }
  return candidates;
}

// Returns no entries, not even the escape, if there is no candidate.
std::vector<Entry> ChooseEntries(const Histogram& histogram, const Coding& coding) {
  std::vector<Entry> entries = FindCandidates(histogram, coding);
  if (entries.empty()) return entries;
  const auto lighter = [](const Entry& a, const Entry& b) { return a.weight < b.weight; };
  while (entries.size() > coding.most_candidates) {
    // Of equal weights min_element finds the first, which is the lowest symbol.
    entries.erase(std::min_element(entries.begin(), entries.end(), lighter));
  }
  uint64_t rest = histogram.total;
  for (const Entry& entry : entries) rest -= entry.weight;
  entries.push_back({.is_escape = true, .weight = rest});
  return entries;
}

void RaiseOneFrequency(std::vector<Entry>& entries) {
  Entry* best = &entries.front();
  for (Entry& entry : entries) {
    if (entry.weight * (2 * best->frequency + 1) > best->weight * (2 * entry.frequency + 1)) {
      best = &entry;
    }
  }
  ++best->frequency;
}

// There are fewer entries than slots, so while the sum is too great some frequency exceeds 1.
void LowerOneFrequency(std::vector<Entry>& entries) {
  Entry* best = &entries.front();
  for (Entry& entry : entries) {
    if (entry.frequency == 1) continue;
    if (best->frequency == 1 ||
        entry.weight * (2 * best->frequency - 1) < best->weight * (2 * entry.frequency - 1)) {
      best = &entry;
    }
  }
  --best->frequency;
}

void AssignFrequencies(uint64_t total, uint64_t slots, std::vector<Entry>& entries) {
  uint64_t sum = 0;
  for (Entry& entry : entries) {
    entry.frequency = std::max<uint64_t>(1, (entry.weight * slots + total / 2) / total);
    sum += entry.frequency;
  }
  for (; sum < slots; ++sum) RaiseOneFrequency(entries);
  for (; sum > slots; --sum) LowerOneFrequency(entries);
}

void AssignSlots(Table& table) {
  for (size_t i = 0; i < table.entries.size(); ++i) {
    table.entries[i].start = table.owners.size();
    table.owners.insert(table.owners.end(), table.entries[i].frequency, i);
  }
}

std::optional<Table> BuildTable(const std::array<int32_t, kSymbols>& pdf, uint64_t mode) {
  if (mode == kRaw) return std::nullopt;
  const Coding& coding = mode == kNarrow ? kNarrowCoding : kWideCoding;
  const Histogram histogram = ReadHistogram(pdf);
  Table table = {.coding = coding, .entries = ChooseEntries(histogram, coding), .owners = {}};
  if (table.entries.empty()) return std::nullopt;
  AssignFrequencies(histogram.total, coding.slots, table.entries);
  AssignSlots(table);
  return table;
}

// The streams

using States = std::array<uint64_t, kLanes>;

// Removes a number of `size` bytes from the front of `bytes`.
uint64_t Take(Bytes& bytes, size_t size) {
  const uint64_t value = LittleEndian(Slice(bytes, 0, size, "a stream ends too early"));
  bytes = bytes.subspan(size);
  return value;
}

States ReadStates(const Coding& coding, Bytes& bytes) {
  States states{};
  for (uint64_t& state : states) {
    state = Take(bytes, coding.state_bytes);
    Require(state >= coding.lowest_state && state < coding.state_limit, "a state is out of range");
  }
  return states;
}

void DecodeGroup(const Table& table, States& states, Bytes& bytes, std::span<uint8_t> symbols) {
  const Coding& coding = table.coding;
  std::array<const Entry*, kLanes> entries{};
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const uint64_t slot = states[lane] % coding.slots;
    const Entry& entry = table.entries[table.owners[slot]];
    states[lane] = entry.frequency * (states[lane] / coding.slots) + slot - entry.start;
    entries[lane] = &entry;
  }
  for (uint64_t& state : states) {
    if (state < coding.lowest_state) {
      state = (state << (8 * coding.refill_bytes)) + Take(bytes, coding.refill_bytes);
    }
  }
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const Entry& entry = *entries[lane];
    symbols[lane] = entry.is_escape ? static_cast<uint8_t>(Take(bytes, 1)) : entry.symbol;
  }
}

// Fills those groups of the padded `symbols` that belong to stream `index`.
void DecodeStream(const Table& table, Bytes bytes, size_t index, std::span<uint8_t> symbols) {
  States states = ReadStates(table.coding, bytes);
  for (size_t group = index; group < symbols.size() / kLanes; group += kStreams) {
    DecodeGroup(table, states, bytes, symbols.subspan(group * kLanes, kLanes));
  }
  Require(bytes.empty(), "a stream has bytes left over");
  for (const uint64_t state : states) {
    Require(state == table.coding.lowest_state, "a stream ends in the wrong state");
  }
}

std::vector<uint8_t> DecodeBlock(const Block& block, uint64_t count,
                                 const std::optional<Table>& table) {
  if (block.mode == kRaw) return std::vector<uint8_t>(block.body.begin(), block.body.end());
  if (block.mode == kConstant) return std::vector<uint8_t>(count, block.symbol);
  Require(table.has_value() && table->coding.mode == block.mode, "no table of a block's mode");
  std::vector<uint8_t> symbols(RoundUp(count, kStreams * kLanes));
  for (size_t i = 0; i < kStreams; ++i) DecodeStream(*table, block.streams[i], i, symbols);
  symbols.resize(count);
  return symbols;
}

// Appends the core's blocks to `contents`. Returns the loops of those that lie wholly in `fixed`.
uint64_t DecodeCore(const HansStream& stream, const Core& core, const std::optional<Table>& table,
                    HansContents& contents) {
  const std::vector<uint8_t> bytes = JoinBytes(core);
  uint64_t offset = 0;
  uint64_t fixed_loops = 0;
  for (uint64_t done = 0; done < core.elements; done += kBlockElements) {
    const uint64_t count = std::min(core.elements - done, kBlockElements);
    const auto number = static_cast<uint32_t>(contents.block_modes.size());
    const Block block = ReadBlock(Bytes(bytes).subspan(offset), count, number);
    AppendElements(stream, DecodeBlock(block, count, table), contents.elements);
    contents.block_modes.push_back(static_cast<int>(block.mode));
    offset += block.size;
    if (offset <= core.in_fixed.size()) fixed_loops += count / kLoopElements;
  }
  Require(offset == bytes.size(), "a core has bytes left over");
  return fixed_loops;
}

}  // namespace

HansContents DecodeHans(const HansStream& stream) {
  CheckTensor(stream);
  const Header header = ReadHeader(stream);
  const std::optional<Table> table = BuildTable(stream.pdf, header.table_mode);

  HansContents contents;
  contents.elements.reserve(stream.count * stream.element_bytes);
  uint64_t fixed_loops = 0;
  for (const Core& core : LocateCores(stream, header)) {
    fixed_loops += DecodeCore(stream, core, table, contents);
  }
  Require(header.fixed_loops == fixed_loops &&
              header.other_loops == stream.count / kLoopElements - fixed_loops,
          "wrong loop counts");
  return contents;
}

}  // namespace foothill::reference
