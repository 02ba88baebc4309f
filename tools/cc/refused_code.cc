#include <fmt/format.h>

#include <map>
#include <set>

#include "cc/core_marks.h"
#include "cc/entries.h"

namespace foothill::compiler {
namespace {

bool IsHostMaths(std::string_view name) {
  if (name.ends_with('f') && name != "erf") name.remove_suffix(1);
  return IsAmong(name, {"exp", "exp2", "log", "log2", "log10", "log1p", "pow", "sin", "cos", "tan",
                        "tanh", "atan", "atan2", "erf", "fmod"});
}

class Annotator {
 public:
  Annotator(Tokens& tokens, std::string_view text) : text_(text), tokens_(tokens) {}

  void Annotate() {
    FindFiles();
    std::set<size_t> bodies;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (!IsMark(at)) continue;
      kernel_files_.insert(FileOf(at));
      if (const std::optional<size_t> body = ReadDeclaration(at)) bodies.insert(*body);
    }
    FindHostFunctions();
    size_t done = 0;
    for (const size_t body : bodies) {
      if (body < done) continue;  // It is a lambda, inside one that is done.
      done = tokens_.Partner(body).value_or(body);
      AnnotateStatements(body, done);
      for (size_t at = body; at < done; ++at) AnnotateCast(at);
    }
    for (const auto& [name, body] : host_functions_) {
      if (called_.contains(name)) tokens_.InsertAfter(body, "::foothill::isa::NoteHostFunction();");
    }
  }

 private:
  // Some headers define __aicore__ for themselves, as [aicore].
  bool IsMark(size_t at) const {
    return tokens_[at] == kCoreMark || tokens_[at] == kEntryMark ||
           (tokens_[at] == "aicore" && IsAmong(tokens_[at - 1], {"[", ","}) &&
            IsAmong(tokens_[at + 1], {"]", ","}));
  }

  size_t After(size_t opening) const { return tokens_.Partner(opening).value_or(opening) + 1; }

  void FindFiles() {
    files_[text_.data()] = "";
    for (size_t at = text_.find("\n# "); at < text_.size(); at = text_.find("\n# ", at + 1)) {
      const std::string_view line = text_.substr(at + 1, text_.find('\n', at + 1) - at - 1);
      const size_t quote = std::min(line.find('"'), line.size());
      files_[line.data()] = line.substr(quote, line.rfind('"') - quote);
    }
  }

  std::string_view FileOf(size_t at) const {
    return std::prev(files_.upper_bound(tokens_[at].data()))->second;
  }

  // Notes the names that are declared from the mark on, and gives the body's brace, if there is
  // one.
  std::optional<size_t> ReadDeclaration(size_t mark) {
    for (size_t at = mark + 1; at < tokens_.size() && !IsAmong(tokens_[at], {";", "}", ")"});) {
      if (tokens_[at] == "(") core_functions_.insert(tokens_[at - 1]);
      if (tokens_[at] == "{" &&
          IsAmong(tokens_[at - 1], {")", "}", "const", "noexcept", "override", "final", kCoreMark}))
        return at;
      at = IsAmong(tokens_[at], {"(", "{"}) ? After(at) : at + 1;
    }
    return std::nullopt;
  }

  // These are the free functions with no mark, in the files that have kernel code.
  void FindHostFunctions() {
    bool is_for_host = true;
    bool is_namespace = false;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      const std::string_view token = tokens_[at];
      if (IsMark(at) || IsAmong(token, {"constexpr", "consteval", "="})) is_for_host = false;
      if (token == "namespace") is_namespace = true;
      if (token == "{" && !is_namespace && tokens_[at - 2] != "extern") {
        const size_t name = tokens_.Partner(at - 1).value_or(0) - 1;
        if (is_for_host && tokens_[at - 1] == ")" && tokens_.IsWord(name) &&
            tokens_[name - 1] != "::" && !core_functions_.contains(tokens_[name]) &&
            kernel_files_.contains(FileOf(at)))
          host_functions_.emplace(tokens_[name], at);
        at = After(at) - 1;
      }
      if (IsAmong(token, {";", "{", "}"}))
        std::tie(is_for_host, is_namespace) = std::pair(true, false);
    }
  }

  // Other braces hold an initialiser or a class.
  bool OpensBlock(size_t at) const {
    if (!IsAmong(tokens_[at - 1], {")", "else", "do", ";", "{", "}", ":"})) return false;
    const size_t last = After(at) - 2;
    return tokens_[last] == ";" || (tokens_[last] == "}" && tokens_[last - 1] == ";") ||
           (tokens_[last] == "}" && tokens_[last - 1] == "}" && tokens_[at - 1] != "{");
  }

  void AnnotateStatements(size_t body, size_t end) {
    size_t first = body + 1;
    for (size_t at = first; at < end; ++at) {
      const std::string_view token = tokens_[at];
      if (token == ";") AnnotateStatement(first, at);
      if (token == "(" || (token == "{" && !OpensBlock(at))) {
        at = After(at) - 1;
      } else if (IsAmong(token, {";", "{", "}"})) {
        first = at + 1;
      }
    }
  }

  bool IsCall(size_t at) const {
    const bool is_declared = tokens_.IsWord(at - 1) && tokens_[at - 1] != "return";
    return tokens_.IsWord(at) && IsAmong(tokens_[at + 1], {"(", "<"}) && !is_declared &&
           !IsAmong(tokens_[at - 1], {".", "->"});
  }

  // The compiler folds a call such as cos(0). A constant is known here only by the style of its
  // name.
  bool TakesVariable(size_t call) const {
    for (size_t at = call + 2; at < After(call + 1); ++at) {
      const std::string_view name = tokens_[at];
      const bool is_constant =
          name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos ||
          (name.size() > 1 && name[0] == 'k' && name[1] >= 'A' && name[1] <= 'Z');
      if (tokens_.IsWord(at) && !is_constant) return true;
    }
    return false;
  }

  bool UsesHostLibrary(size_t at) const {
    const bool is_in_std = tokens_[at - 1] == "::" && tokens_[at - 2] == "std";
    if (is_in_std && IsAmong(tokens_[at], {"vector", "string", "map", "cout", "cerr", "sort"}))
      return true;
    return IsCall(at) && tokens_[at + 1] == "(" &&
           (IsHostMaths(tokens_[at]) ? TakesVariable(at)
                                     : IsAmong(tokens_[at], {"malloc", "calloc", "rand"})) &&
           (is_in_std || (tokens_[at - 1] != "::" && !core_functions_.contains(tokens_[at])));
  }

  // The compiler folds a constant, and a type that is only named costs no code.
  bool UsesDouble(size_t at, size_t end) const {
    if (tokens_[at] != "double") return false;
    if (tokens_[at - 1] == "const" && tokens_[at + 2] == "=" && at + 4 == end &&
        !tokens_.IsWord(at + 3))
      return false;
    return tokens_.IsWord(at + 1) || tokens_[at - 2] == "static_cast" ||
           (tokens_[at - 1] == "(" && tokens_[at + 1] == ")" && tokens_[at - 2] != "sizeof");
  }

  void AnnotateStatement(size_t first, size_t end) {
    const bool takes_no_note =
        IsAmong(tokens_[first], {"if", "else", "for", "while", "do", "switch", "case", "default",
                                 "using", "typedef", "static_assert", "constexpr", "static"});
    if (takes_no_note || (!tokens_.IsWord(first) && !IsAmong(tokens_[first], {"::", "*"}))) return;
    std::string_view refused;
    bool calls = false;
    for (size_t at = first; at < end; ++at) {
      if (UsesDouble(at, end)) refused = "kDouble";
      if (UsesHostLibrary(at)) refused = "kHostCode";
      if (!IsCall(at) || !host_functions_.contains(tokens_[at])) continue;
      called_.insert(tokens_[at]);
      calls = true;
    }
    if (calls) tokens_.InsertBefore(first, "::foothill::isa::NoteCall();");
    if (!refused.empty()) {
      tokens_.InsertBefore(
          first,
          fmt::format("::foothill::isa::NoteRefused(::foothill::isa::Refused::{});", refused));
    }
  }

  // Gives the end of a C cast's operand, or `first` where that cannot be told from the tokens.
  size_t EndOfOperand(size_t first) const {
    size_t at = first;
    if (tokens_[at] == "(") {
      // A word alone may be the type of a second cast.
      at = After(at);
      const bool may_be_type =
          tokens_.IsWord(at - 2) &&
          (at == first + 3 || tokens_.IsWord(at - 3) || tokens_[at - 3] == "::");
      return IsAmong(tokens_[at], {";", ")", ",", "/"}) || (!may_be_type && tokens_[at] == "*")
                 ? at
                 : first;
    }
    if (!tokens_.IsWord(at++)) return first;
    while (IsAmong(tokens_[at], {"::", ".", "->", "(", "["}))
      at = IsAmong(tokens_[at], {"(", "["}) ? After(at) : at + 2;
    return IsAmong(tokens_[at], {";", ")", ",", "/", "*"}) ||
                   (IsAmong(tokens_[at], {"+", "-"}) && tokens_[at + 1] != tokens_[at])
               ? at
               : first;
  }

  void AnnotateCast(size_t at) {
    const std::string_view type = tokens_[at];
    const bool is_real = IsAmong(type, {"float", "half", "bfloat16_t"});
    // A template's parameter, which may be a float, has a short name as a rule.
    constexpr size_t kLongestParameter = 2;
    if (tokens_[at - 2] == "static_cast" && tokens_[at + 1] == ">" && tokens_[at + 2] == "(" &&
        (is_real || type.size() <= kLongestParameter)) {
      MarkOperand(type, at + 3, After(at + 2) - 1);
    } else if (is_real && tokens_[at - 1] == "(" && tokens_[at + 1] == ")" &&
               IsAmong(tokens_[at - 2], {"=", "(", ",", "+", "-", "*", "/", "return"})) {
      MarkOperand(type, at + 2, EndOfOperand(at + 2));
    } else if (is_real && tokens_[at + 1] == "(" &&
               IsAmong(tokens_[at - 1], {"=", "+", "-", "*", "/", "return"})) {
      MarkOperand(type, at + 2, After(at + 1) - 1);
    }
  }

  void MarkOperand(std::string_view type, size_t first, size_t end) {
    // The operand is spelled twice, so long ones and lambdas are left alone.
    constexpr size_t kLongestOperand = 64;
    if (end <= first || end - first > kLongestOperand ||
        (end == first + 1 && !tokens_.IsWord(first)))
      return;
    const std::string operand = tokens_.Spelling(first, end);
    if (operand.find_first_of("{\"") != std::string::npos ||
        operand.find("...") != std::string::npos)
      return;
    tokens_.InsertBefore(
        first,
        fmt::format("(::foothill::isa::MarkCast<{}>(__builtin_constant_p(({}))),(", type, operand));
    tokens_.InsertAfter(end - 1, "))");
  }

  std::string_view text_;
  Tokens& tokens_;
  std::map<const char*, std::string_view> files_;  // by where their lines begin
  std::set<std::string_view> kernel_files_;
  std::set<std::string_view> core_functions_;
  std::multimap<std::string_view, size_t> host_functions_;  // with the brace of each body
  std::set<std::string_view> called_;
};

}  // namespace

void NoteRefusedCode(Tokens& tokens, std::string_view text) { Annotator(tokens, text).Annotate(); }

}  // namespace foothill::compiler
