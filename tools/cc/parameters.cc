#include "cc/parameters.h"

#include <set>

namespace foothill::compiler {
namespace {

constexpr int kMostCalls = 16;

// Collects the types that a pointer is cast to. An empty name stands for any other use.
class Casts {
 public:
  explicit Casts(const Tokens& tokens) : tokens_(tokens) {}

  void Follow(std::string_view pointer, TokenRange body) {
    for (size_t at = body.first; at < body.second && !types.contains(""); ++at) {
      if (tokens_[at] != pointer || IsAmong(tokens_[at - 1], {".", "->", "::"})) continue;
      const size_t before = tokens_[at - 1] == "(" ? at - 2 : at - 1;
      if (IsAmong(tokens_[before], {")", ">"}) && tokens_[before - 1] == "*") {
        types.insert(tokens_[before - 2]);
      } else if (!FollowCall(at, body.first)) {
        types.insert("");
      }
    }
  }

  std::set<std::string_view> types;

 private:
  // Overloads and classes are not told apart, so every function of that name that could take the
  // arguments is followed.
  bool FollowCall(size_t argument, size_t earliest) {
    if (!IsAmong(tokens_[argument - 1], {"(", ","}) || !IsAmong(tokens_[argument + 1], {")", ","}))
      return false;
    size_t open = argument - 1;
    size_t position = 0;
    for (; open > earliest && open < argument && tokens_[open] != "("; --open) {
      position += tokens_[open] == "," ? 1 : 0;
      open = std::min(open, tokens_.Partner(open).value_or(open));
    }
    if (!tokens_.IsWord(open - 1) || ++calls_ > kMostCalls) return false;
    const size_t arguments = tokens_.Partner(open) ? ParametersOf(tokens_, open).size() : 0;
    bool is_defined = false;
    for (size_t name = 0; name < tokens_.size(); ++name) {
      if (tokens_[name] != tokens_[open - 1] || tokens_[name + 1] != "(") continue;
      const std::optional<size_t> close = tokens_.Partner(name + 1);
      if (!close || tokens_[*close + 1] != "{") continue;
      const std::vector<TokenRange> parameters = ParametersOf(tokens_, name + 1);
      if (position >= parameters.size() || arguments > parameters.size()) continue;
      Follow(NameOfParameter(tokens_, parameters[position]),
             {*close + 1, tokens_.Partner(*close + 1).value_or(0)});
      is_defined = true;
    }
    return is_defined;
  }

  const Tokens& tokens_;
  int calls_ = 0;
};

}  // namespace

std::vector<TokenRange> ParametersOf(const Tokens& tokens, size_t open) {
  const size_t close = *tokens.Partner(open);
  std::vector<TokenRange> parameters;
  if (close == open + 1 || (close == open + 2 && tokens[open + 1] == "void")) return parameters;
  int angles = 0;
  size_t begin = open + 1;
  size_t end = close;
  for (size_t at = begin; at <= close; ++at) {
    if (end == close) angles += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
    if (tokens[at] == "=") end = std::min(end, at);
    if (at == close || (tokens[at] == "," && angles == 0)) {
      parameters.emplace_back(begin, std::min(end, at));
      begin = at + 1;
      end = close;
    }
    at = std::max(at, tokens.Partner(at).value_or(at));
  }
  return parameters;
}

std::string_view NameOfParameter(const Tokens& tokens, TokenRange parameter) {
  size_t last = parameter.second - 1;
  while (tokens[last] == "]") last = tokens.Partner(last).value_or(0) - 1;
  const bool follows_a_type =
      last > parameter.first && last < parameter.second && tokens[last - 1] != "::" &&
      (last > parameter.first + 1 || !IsAmong(tokens[last - 1], {"const", "struct", "enum"}));
  const bool is_a_keyword = IsAmong(
      tokens[last], {"const", "__restrict", "__restrict__", "char", "short", "int", "long"});
  return follows_a_type && tokens.IsWord(last) && !is_a_keyword ? tokens[last] : "";
}

std::string_view FloatTypeOfCasts(const Tokens& tokens, std::string_view pointer, TokenRange body) {
  Casts casts(tokens);
  casts.Follow(pointer, body);
  const std::string_view type = casts.types.size() == 1 ? *casts.types.begin() : "";
  return IsAmong(type, {"float", "half", "bfloat16_t", "double"}) ? type : "";
}

}  // namespace foothill::compiler
