#include "archive/formats/pickle.h"

#include <cstring>
#include <unordered_map>
#include <utility>

#include "archive/formats/scanner.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

enum class Effect : uint8_t {
  kNone,
  kText,
  kNumber,
  kGlobal,
  kStackGlobal,
  kRemember,
  kRecall,
  kPersistentId,
  kStop
};

// After an opcode come `fixed` bytes, which if `counted` say how many more; or some lines.
struct Opcodes {
  std::string_view each;
  size_t fixed = 0;
  bool counted = false;
  int lines = 0;
  Effect effect = Effect::kNone;
};

constexpr Opcodes kOpcodes[] = {
    {"(012NRabdelostu)]}\x81\x85\x86\x87\x88\x89\x8f\x90\x91\x92\x97\x98"},
    {"\x80\x82", 1},
    {"\x83", 2},
    {"\x84", 4},
    {"G\x95", 8},
    {"C", 1, true},
    {"B\x8b", 4, true},
    {"\x8e\x96", 8, true},
    {"FILPSVgp", 0, false, 1},
    {"i", 0, false, 2},
    {"U\x8c", 1, true, 0, Effect::kText},
    {"TX", 4, true, 0, Effect::kText},
    {"\x8d", 8, true, 0, Effect::kText},
    {"K", 1, false, 0, Effect::kNumber},
    {"M", 2, false, 0, Effect::kNumber},
    {"J", 4, false, 0, Effect::kNumber},
    {"\x8a", 1, true, 0, Effect::kNumber},
    {"c", 0, false, 2, Effect::kGlobal},
    {"\x93", 0, false, 0, Effect::kStackGlobal},
    {"\x94", 0, false, 0, Effect::kRemember},
    {"q", 1, false, 0, Effect::kRemember},
    {"r", 4, false, 0, Effect::kRemember},
    {"h", 1, false, 0, Effect::kRecall},
    {"j", 4, false, 0, Effect::kRecall},
    {"Q", 0, false, 0, Effect::kPersistentId},
    {".", 0, false, 0, Effect::kStop},
};

uint64_t LittleEndian(std::string_view bytes) {
  uint64_t number = 0;
  if (!bytes.empty()) std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
  return number;
}

// Null if the text ends first.
std::optional<std::string_view> TakeArgument(const Opcodes& opcode, std::string_view& text) {
  size_t begin = 0;
  size_t end = opcode.fixed;
  if (end > text.size()) return std::nullopt;
  if (opcode.counted) {
    begin = end;
    end += std::min<uint64_t>(LittleEndian(text.substr(0, begin)), text.size());
  }
  for (int line = 0; line < opcode.lines; ++line) {
    begin = end;
    end = std::min(text.find('\n', begin), text.size()) + 1;
  }
  if (end > text.size()) return std::nullopt;
  const std::string_view argument = text.substr(begin, end - begin - (opcode.lines > 0 ? 1 : 0));
  text.remove_prefix(end);
  return argument;
}

// A storage is named by the tuple ("storage", class, key, device, count), so the last five plain
// values are all that is needed of the stack. A global counts as its bare name.
class PickleWalk {
 public:
  PickleFacts facts;

  void Apply(Effect effect, std::string_view argument) {
    const bool had_value = std::exchange(has_value_, false);
    if (effect == Effect::kRemember) {
      const uint64_t slot = argument.empty() ? memo_size_ : LittleEndian(argument);
      ++memo_size_;
      if (had_value && memo_.size() < kMostRemembered) memo_[slot] = recent_.back();
    } else if (effect == Effect::kRecall) {
      const auto found = memo_.find(LittleEndian(argument));
      Push(found == memo_.end() ? std::string_view() : found->second);
    } else if (effect == Effect::kStackGlobal) {
      const std::string_view name = recent_.back();
      std::rotate(recent_.begin(), recent_.end() - 2, recent_.end());
      Push(name);
    } else if (effect == Effect::kPersistentId) {
      AddStorage();
    } else if (effect != Effect::kNone) {
      Push(argument);
    }
  }

 private:
  static constexpr size_t kMostRemembered = size_t{1} << 20;

  void Push(std::string_view value) {
    std::rotate(recent_.begin(), recent_.begin() + 1, recent_.end());
    recent_.back() = value;
    has_value_ = true;
    // The newer dtypes have no storage class, and are named after their untyped storage.
    if (untyped_ == nullptr || !value.starts_with("float8")) return;
    if (const FileDtype* dtype = FindDtype(&FileDtype::in_pytorch, value))
      std::exchange(untyped_, nullptr)->dtype = dtype;
  }

  void AddStorage() {
    const auto [tag, type, key, device, count] = recent_;
    const FileDtype* dtype = FindDtype(&FileDtype::in_pytorch, type);
    untyped_ = nullptr;
    if (tag != "storage" || dtype == nullptr) return;
    const std::optional<uint64_t> bytes = BytesOfShape({LittleEndian(count)}, dtype->bytes);
    if (!bytes) return;
    Storage& storage =
        facts.storages.try_emplace(std::string(key), Storage{dtype, *bytes}).first->second;
    if (type == "UntypedStorage") untyped_ = &storage;
  }

  std::array<std::string_view, 5> recent_{};
  bool has_value_ = false;  // on top of the stack
  std::unordered_map<uint64_t, std::string_view> memo_;
  uint64_t memo_size_ = 0;
  Storage* untyped_ = nullptr;
};

}  // namespace

std::optional<PickleFacts> ScanPickle(Bytes bytes) {
  PickleWalk walk;
  for (std::string_view text = TextOf(bytes); !text.empty();) {
    const Opcodes* opcode = std::ranges::find_if(kOpcodes, [&](const Opcodes& some) {
      return some.each.find(text[0]) != std::string_view::npos;
    });
    if (opcode == std::end(kOpcodes))
      FailDamaged("its pickle has an unknown opcode, {} bytes in", bytes.size() - text.size());
    text.remove_prefix(1);
    const std::optional<std::string_view> argument = TakeArgument(*opcode, text);
    if (!argument) break;
    walk.facts.size = bytes.size() - text.size();
    if (opcode->effect == Effect::kStop) return std::move(walk.facts);
    walk.Apply(opcode->effect, *argument);
  }
  return std::nullopt;
}

}  // namespace foothill::archive
