#include "cc/dialect.h"

#include <set>

#include "base/text.h"

namespace foothill::compiler {
namespace {

bool EndsAnExpression(const Tokens& tokens, size_t at) {
  const std::string_view token = tokens[at];
  const size_t opening = tokens.Partner(at).value_or(at);
  if (token == ")") {
    return !IsAmong(tokens[opening - 1], {"if", "constexpr", "while", "for", "switch"}) &&
           tokens[at - 1] != "void";
  }
  if (token == "}") {
    const std::string_view before = tokens[opening - 1];
    return !IsAmong(before, {")", "else", ";", "{", "}", ":"});
  }
  if (IsAmong(token, {"+", "-"})) return tokens[at - 1] == token;
  if (tokens.IsWord(at)) return !IsAmong(token, {"else", "do", "return", "void"});
  if (token == "]") return tokens[opening + 1] != "[";  // Two of them end an attribute.
  return token.find_first_of("0123456789\"'") != std::string_view::npos;
}

// On a device ASSERT expands to nothing, so kernels lack the semicolon before or after one.
void EndStatementsAtAsserts(Tokens& tokens) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "FoothillAssert" || tokens[at + 1] != "(" || tokens[at - 1] == "void")
      continue;
    // An operator's build wraps the call in `__extension__ ({ using namespace ::AscendC; ... })`.
    constexpr size_t kWrapper = 8;
    const bool is_wrapped = tokens[at - kWrapper] == "__extension__";
    const size_t first = is_wrapped ? at - kWrapper : tokens[at - 1] == "::" ? at - 2 : at;
    const std::optional<size_t> last = tokens.Partner((is_wrapped ? first : at) + 1);
    if (!last || first >= tokens.size()) continue;
    if (EndsAnExpression(tokens, first - 1)) tokens.InsertBefore(first, ";");
    if (tokens.IsWord(*last + 1) || tokens[*last + 1] == "}") tokens.InsertAfter(*last, ";");
  }
}

// Clang looks into a call with `this->` among its arguments only when the template is used, and so
// never in a discarded branch. This makes GCC wait too.
void DeferMembersInBranches(Tokens& tokens) {
  // A branch is taken to go on to the end of the block that has its `if constexpr`.
  std::vector<bool> follows_a_branch = {false};
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "{") follows_a_branch.push_back(bool{follows_a_branch.back()});
    if (tokens[at] == "}" && follows_a_branch.size() > 1) follows_a_branch.pop_back();
    if (tokens[at] == "if" && tokens[at + 1] == "constexpr") follows_a_branch.back() = true;
    if (follows_a_branch.back() && tokens[at] == "this" && tokens[at + 1] == "->")
      tokens.Replace(at, "(+this)");
  }
}

// Headers define __aicore__ for themselves, as [aicore]. No subscript is followed by a word.
void DropCoreAttributes(Tokens& tokens) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "[") continue;
    const size_t close = tokens.Partner(at).value_or(at);
    if (close > at + 4 || !tokens.IsWord(close + 1) ||
        !IsAmong(Replaced(tokens.Spelling(at, close), " ", ""),
                 {"[aicore", "[host,aicore", "[aicore,host"}))
      continue;
    for (size_t i = at; i <= close; ++i) tokens.Replace(i, std::string(tokens[i].size(), ' '));
  }
}

// One build serves both kinds of core, so in a file with cube code g_coreType is no constant. A
// branch on it becomes a plain one, and the compiler refuses any other constant use.
void AskForCoreTypeAtRunTime(Tokens& tokens, size_t first) {
  size_t condition = 0;  // the `constexpr` of the latest `if`, while it is still there
  for (size_t at = first; at < tokens.size(); ++at) {
    if (tokens[at] == "if" && tokens[at + 1] == "constexpr") condition = at + 1;
    if (tokens[at] != "g_coreType") continue;
    tokens.Replace(
        at, tokens[at - 1] == "::" ? "foothill::isa::CoreType()" : "::foothill::isa::CoreType()");
    if (condition == 0 || at >= tokens.Partner(condition + 1).value_or(0)) continue;
    tokens.Replace(condition, "");
    condition = 0;
  }
}

// Without cube code a block is one vector core, and a kernel may use that as a constant.
void FixPlaceInBlock(Tokens& tokens, size_t first) {
  bool may_need_constant = false;
  for (size_t at = first; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (IsAmong(token, {";", "{", "}"})) may_need_constant = false;
    if (IsAmong(token, {"constexpr", "static_assert", "<", "["})) may_need_constant = true;
    if (!may_need_constant || tokens[at + 2] != ")" || IsAmong(tokens[at - 1], {".", "->"}))
      continue;
    if (IsAmong(token, {"GetTaskRation", "GetTaskRatio", "GetSubBlockNum"}))
      tokens.Replace(at, "FoothillOneCore");
    if (token == "GetSubBlockIdx") tokens.Replace(at, "FoothillFirstCore");
  }
}

void SettleKindOfCore(Tokens& tokens) {
  size_t first = 0;
  while (first < tokens.size() && tokens[first] != "foothill_headers_end") ++first;
  for (size_t at = first; at < tokens.size(); ++at) {
    if (IsAmong(tokens[at],
                {"Mmad", "LoadData", "LoadDataWithTranspose", "Fixpipe", "KERNEL_TYPE_AIC_ONLY",
                 "KERNEL_TYPE_MIX_AIC_1_0", "KERNEL_TYPE_MIX_AIC_1_1", "KERNEL_TYPE_MIX_AIC_1_2"}))
      return AskForCoreTypeAtRunTime(tokens, first);
  }
  FixPlaceInBlock(tokens, first);
}

}  // namespace

void RewriteDialect(Tokens& tokens, bool imitates_clang) {
  DropCoreAttributes(tokens);
  EndStatementsAtAsserts(tokens);
  SettleKindOfCore(tokens);
  if (imitates_clang) DeferMembersInBranches(tokens);
}

bool UsesBuiltInNameEarly(const Tokens& tokens) {
  std::set<std::string_view> undeclared = {"half",     "bfloat16_t", "size_t",  "int8_t",
                                           "int16_t",  "int32_t",    "int64_t", "uint8_t",
                                           "uint16_t", "uint32_t",   "uint64_t"};
  for (size_t at = 0; at < tokens.size(); ++at) {
    // These are macros once the header has come, so any that is left came before it.
    if (IsAmong(tokens[at], {"__aicore__", "__gm__", "__ubuf__"})) return true;
    if (undeclared.erase(tokens[at]) != 0 && (tokens.IsWord(at + 1) || tokens[at + 1] == "*") &&
        !tokens[at + 1].starts_with("__attribute") &&
        IsAmong(tokens[at - 1], {"(", ",", "{", ";", "const", "constexpr"}))
      return true;
  }
  return false;
}

}  // namespace foothill::compiler
