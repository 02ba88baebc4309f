#include "cc/stub_types.h"

#include <algorithm>
#include <array>

namespace foothill::compiler {
namespace {

// This suits any type, so it is also for those in doubt: a caller who expected else cannot compile.
constexpr std::string_view kByPointer = "const void*";

constexpr int kMostAliases = 16;
constexpr size_t kLongestAlias = 32;  // tokens

}  // namespace

std::string StubTypes::For(size_t begin, size_t end, int depth) {
  std::string builtin;
  std::string_view name;
  int angles = 0;
  for (size_t at = begin; at < end; ++at) {
    const std::string_view token = tokens_[at];
    angles += token == "<" ? 1 : token == ">" ? -1 : 0;
    if (angles > 0) continue;
    if (token == "*" || (token == "[" && tokens_[at + 1] != "[" && depth == 0)) return "void*";
    at = std::max(at, tokens_.Partner(at).value_or(at));
    if (IsAmong(token, {"bool", "char", "short", "int", "long", "signed", "unsigned", "float",
                        "double"})) {
      builtin.append(builtin.empty() ? "" : " ").append(token);
    } else if (tokens_.IsWord(at) &&
               !IsAmong(token, {"const", "volatile", "struct", "class", "enum", "typename"}) &&
               (name.empty() || tokens_[at - 1] == "::")) {
      name = token;
    }
  }
  return builtin.empty() ? ForName(name, depth) : builtin;
}

std::optional<std::string> StubTypes::DeclaredAt(size_t index, int depth) {
  const std::string_view before = tokens_[index - 1];
  const std::string_view after = tokens_[index + 1];
  if (before == "enum" || tokens_[index - 2] == "enum") return "::foothill::isa::Enumerator";
  if (IsAmong(before, {"struct", "class", "union"}) || (before == "}" && after == ";")) {
    const bool is_enum =
        before == "}" && tokens_[tokens_.Partner(index - 1).value_or(0) - 1] == "enum";
    return std::string(is_enum ? "::foothill::isa::Enumerator" : kByPointer);
  }
  for (size_t step = 1; step < kLongestAlias; ++step) {
    if (before == "using" && after == "=") {
      if (tokens_[index + step] == ";") return For(index + 2, index + step, depth + 1);
    } else if (after != ";" || IsAmong(tokens_[index - step], {";", "{", "}"})) {
      break;
    } else if (tokens_[index - step] == "typedef") {
      return For(index - step + 1, index, depth + 1);
    }
  }
  return std::nullopt;
}

// Scopes are not followed, so a name counts only if all its declarations agree.
std::string StubTypes::ForName(std::string_view name, int depth) {
  if (name == "ShortFloat") return "float";  // half and bfloat16_t, which both fit
  if (depth > kMostAliases) return std::string(kByPointer);
  const auto [entry, is_new] = known_.try_emplace(name, kByPointer);
  if (!is_new) return entry->second;
  if (uses_.empty()) {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_.IsWord(at)) uses_[tokens_[at]].push_back(at);
    }
  }
  std::optional<std::string> agreed;
  for (const size_t at : uses_[name]) {
    const std::optional<std::string> type = DeclaredAt(at, depth);
    if (type && agreed && type != agreed) return entry->second;
    if (type) agreed = type;
  }
  return entry->second = agreed.value_or(entry->second);
}

}  // namespace foothill::compiler
