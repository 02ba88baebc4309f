#include "cc/core_marks.h"

#include <fmt/format.h>

#include <set>

#include "cc/entries.h"

namespace foothill::compiler {
namespace {

// What follows a mark, up to the body or the semicolon.
struct MarkedDeclaration {
  size_t name = 0;
  bool has_body = false;
  bool is_inline = false;
  bool keeps_linkage = false;
};

MarkedDeclaration DeclarationAround(const Tokens& tokens, size_t mark) {
  size_t at = mark;
  while (at > 0 && !IsAmong(tokens[at - 1], {";", "{", "}"})) --at;
  MarkedDeclaration declaration;
  for (; at < tokens.size() && !IsAmong(tokens[at], {";", "{", "}"}); ++at) {
    const std::string_view token = tokens[at];
    declaration.is_inline |= token == "inline" || token == "template";
    declaration.keeps_linkage |=
        IsAmong(token, {"static", "extern", "friend", "operator", kEntryMark}) ||
        (token == "template" && tokens[at + 2] == ">");
    if (token != "(") continue;
    if (declaration.name == 0 && at > mark && !tokens[at - 1].starts_with("__attribute"))
      declaration.name = at - 1;
    at = tokens.Partner(at).value_or(at);
  }
  declaration.has_body = tokens[at] == "{";
  return declaration;
}

// No other file can use such a class by its name: it holds tensors, and all its functions are
// inline.
bool IsKernelsOwn(const Tokens& tokens, size_t brace) {
  bool has_mark = false;
  bool has_tensor = false;
  for (size_t at = brace; at < tokens.Partner(brace).value_or(0); ++at) {
    has_tensor |= IsAmong(tokens[at], {"TPipe", "TQue", "TBuf", "GlobalTensor", "LocalTensor"});
    if (tokens[at] != kCoreMark) continue;
    has_mark = true;
    const MarkedDeclaration member = DeclarationAround(tokens, at);
    if (!member.has_body && !member.is_inline) return false;
  }
  return has_mark && has_tensor;
}

}  // namespace

void KeepDefinitionsApart(Tokens& tokens, size_t number_of_file) {
  // A name that was declared earlier must stay as it was then.
  std::set<std::string_view> declared;
  bool opens_namespace = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (token == kCoreMark) {
      const MarkedDeclaration function = DeclarationAround(tokens, at);
      const std::string_view name = tokens[function.name];
      if (!function.has_body) declared.insert(name);
      if (function.has_body && function.is_inline && !function.keeps_linkage &&
          tokens.IsWord(function.name) && tokens[function.name - 1] != "::" &&
          tokens[function.name - 1] != "~" && !declared.contains(name))
        tokens.InsertBefore(at, "static __attribute__((unused)) ");
    } else if (IsAmong(token, {"class", "struct"}) && tokens[at - 1] != "enum" &&
               tokens.IsWord(at + 1) && !IsAmong(tokens[at + 2], {",", ">", "="}) &&
               declared.insert(tokens[at + 1]).second &&
               IsAmong(tokens[at + 2], {"{", ":", "final"})) {
      size_t brace = at;
      while (brace < tokens.size() && tokens[brace] != "{") ++brace;
      if (IsKernelsOwn(tokens, brace))
        tokens.InsertAfter(at, fmt::format(R"( __attribute__((abi_tag("f{:x}"))))",
                                           number_of_file % (size_t{1} << 32)));
    } else if (token == "{" && !opens_namespace && tokens[at - 2] != "extern") {
      // A friend is declared in there.
      for (const size_t end = tokens.Partner(at).value_or(at); at < end; ++at) {
        if (tokens[at] == "friend")
          declared.insert({tokens[at + 2], tokens[DeclarationAround(tokens, at).name]});
      }
    }
    opens_namespace = token == "namespace" || (opens_namespace && !IsAmong(token, {";", "{"}));
  }
}

std::string TakeCoreMarks(std::string_view preprocessed) {
  if (preprocessed.find(kCoreMark) == std::string_view::npos) return std::string(preprocessed);
  Tokens tokens(preprocessed);
  KeepDefinitionsApart(tokens, std::hash<std::string_view>()(preprocessed));
  NoteRefusedCode(tokens, preprocessed);
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == kCoreMark) tokens.Replace(at, std::string(kCoreMark.size(), ' '));
  }
  return tokens.Edited();
}

}  // namespace foothill::compiler
