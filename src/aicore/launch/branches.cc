#include "aicore/launch/branches.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "base/bytes.h"

namespace foothill::aicore {

#if defined(__x86_64__)
namespace {

// What follows each opcode: '.' nothing; 'm' a ModRM operand; 'b', 'w' and 'z' a constant of 1, 2,
// and 2 or 4 bytes; 'B' and 'Z' a ModRM operand and then such a constant; 'j' and 'J' a target of 1
// or 4 bytes; 'v' a constant of the operand's size; 'o' an address; 'e' 3 bytes; 't' and 'T' are
// like 'B' and 'Z' for TEST, and else like 'm'. 'p' is a prefix, and 'x' starts a longer opcode.
constexpr std::string_view kOneByteForms =
    "mmmmbz..mmmmbz.xmmmmbz..mmmmbz.."
    "mmmmbzp.mmmmbzp.mmmmbzp.mmmmbzp."
    "pppppppppppppppp................"
    "..xmppppzZbB....jjjjjjjjjjjjjjjj"
    "BZBBmmmmmmmmmmmm................"
    "oooo....bz......bbbbbbbbvvvvvvvv"
    "BBw.xxBZe.w..b..mmmm....mmmmmmmm"
    "jjjjbbbbJJ.j....p.pp..tT......mm";
constexpr std::string_view kTwoByteForms =
    "mmmm.........m.Bmmmmmmmmmmmmmmmm"
    "mmmm....mmmmmmmm........x.x....."
    "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmmBBBBmmm.mm..mmmm"
    "JJJJJJJJJJJJJJJJmmmmmmmmmmmmmmmm"
    "...mBm.....mBmmmmmmmmmmmmmBmmmmm"
    "mmBmBBBm........mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm";

// An instruction has 15 bytes at most. The rest is room for the decoder to run on in junk.
using Window = std::array<uint8_t, 40>;

struct Decoded {
  size_t length;
  std::optional<Branch> branch;
};

// Returns the form of the opcode that starts at `at`, and moves past it.
char TakeOpcode(const Window& bytes, size_t& at) {
  const uint8_t first = bytes[at++];
  if (kOneByteForms[first] != 'x') return kOneByteForms[first];
  // The other three are the prefixes of AVX, which name one of the tables of longer opcodes.
  int table = first == 0x0F || first == 0xC5 ? 1 : bytes[at] & 7;
  at += first == 0x0F ? 0 : first == 0xC5 ? 1 : first == 0xC4 ? 2 : 3;
  if (first == 0x0F && kTwoByteForms[bytes[at]] == 'x') table = bytes[at++] == 0x38 ? 2 : 3;
  const uint8_t last = bytes[at++];
  if (first == 0x62) return table == 3 || (table == 1 && kTwoByteForms[last] == 'B') ? 'B' : 'm';
  return table == 1 ? kTwoByteForms[last] : table == 3 ? 'B' : 'm';
}

size_t OperandBytes(uint8_t modrm, uint8_t sib) {
  const int mode = modrm >> 6;
  const bool has_sib = mode != 3 && (modrm & 7) == 4;
  const bool has_no_base = mode == 0 && ((has_sib ? sib : modrm) & 7) == 5;
  return (has_sib ? 2 : 1) + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
}

Decoded Decode(std::span<const uint8_t> code, uintptr_t address) {
  Window bytes{};
  std::memcpy(bytes.data(), code.data(), std::min<size_t>(code.size(), 15));
  size_t at = 0;
  bool is_short = false;
  for (; kOneByteForms[bytes[at]] == 'p'; ++at) is_short = is_short || bytes[at] == 0x66;
  const bool is_wide = at > 0 && (bytes[at - 1] & 0xF8) == 0x48;
  const uint8_t opcode = bytes[at];
  char form = TakeOpcode(bytes, at);
  const uint8_t modrm = bytes[at];
  if (form == 't' || form == 'T') form = (modrm & 0x30) != 0 ? 'm' : form == 't' ? 'B' : 'Z';
  if (form == 'm' || form == 'B' || form == 'Z') at += OperandBytes(modrm, bytes[at + 1]);
  const size_t word = is_short && !is_wide ? 2 : 4;
  const size_t constants[] = {1, 1, 1, 2, 3, 4, 8, word, word, is_wide ? 8 : word};
  if (const size_t index = std::string_view("bBjweJozZv").find(form);
      index != std::string_view::npos)
    at += constants[index];
  const bool is_through_slot = opcode == 0xFF && (modrm == 0x15 || modrm == 0x25);
  if (form != 'j' && form != 'J' && !is_through_slot) return {at, std::nullopt};
  const int64_t distance =
      form == 'j' ? LoadAs<int8_t>(&bytes[at - 1]) : LoadAs<int32_t>(&bytes[at - 4]);
  return {at, Branch{address + at + static_cast<uintptr_t>(distance), is_through_slot}};
}

}  // namespace

std::vector<Branch> BranchesIn(std::span<const uint8_t> code, uintptr_t address) {
  std::vector<Branch> branches;
  for (size_t at = 0; at < code.size();) {
    const Decoded decoded = Decode(code.subspan(at), address + at);
    at += decoded.length;
    if (decoded.branch && at <= code.size()) branches.push_back(*decoded.branch);
  }
  return branches;
}

std::optional<uintptr_t> SlotOfStub(std::span<const uint8_t> code, uintptr_t address) {
  constexpr uint32_t kEndBranch = 0xFA1E0FF3;
  const size_t at = code.size() > 4 && LoadAs<uint32_t>(code.data()) == kEndBranch ? 4 : 0;
  if (code.empty()) return std::nullopt;
  const Decoded first = Decode(code.subspan(at), address + at);
  const bool is_jump = first.branch && first.branch->is_through_slot &&
                       at + first.length <= code.size() && code[at + first.length - 5] == 0x25;
  return is_jump ? std::optional(first.branch->address) : std::nullopt;
}

#else

std::vector<Branch> BranchesIn(std::span<const uint8_t> code, uintptr_t address) {
  std::vector<Branch> branches;
  for (size_t at = 0; at + 4 <= code.size(); at += 4) {
    const auto word = LoadAs<uint32_t>(&code[at]);
    const bool is_b_or_bl = (word & 0x7C000000) == 0x14000000;
    const int64_t distance = static_cast<int32_t>(word << 6) >> 4;
    if (is_b_or_bl) branches.push_back({address + at + static_cast<uintptr_t>(distance), false});
  }
  return branches;
}

// A stub is `adrp x16, page` and `ldr x17, [x16, offset]`, perhaps after `bti c`.
std::optional<uintptr_t> SlotOfStub(std::span<const uint8_t> code, uintptr_t address) {
  if (code.size() < 12) return std::nullopt;
  const size_t at = LoadAs<uint32_t>(code.data()) == 0xD503245F ? 4 : 0;
  const auto adrp = LoadAs<uint32_t>(&code[at]);
  const auto ldr = LoadAs<uint32_t>(&code[at + 4]);
  if ((adrp & 0x9F00001F) != 0x90000010 || (ldr & 0xFFC003FF) != 0xF9400211) return std::nullopt;
  const int64_t pages =
      (static_cast<int32_t>(adrp << 8) >> 13) * 4 + static_cast<int32_t>(adrp >> 29 & 3);
  return ((address + at) & ~uintptr_t{0xFFF}) + static_cast<uintptr_t>(pages * 4096) +
         (ldr >> 10 & 0xFFF) * 8;
}

#endif

}  // namespace foothill::aicore
