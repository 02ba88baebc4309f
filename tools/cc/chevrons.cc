#include "cc/chevrons.h"

#include <fmt/format.h>

#include "base/text.h"

namespace foothill::compiler {
namespace {

bool IsName(const Tokens& tokens, size_t index) {
  const std::string_view word = tokens[index];
  return tokens.IsWord(index) && word != "return" && word != "else" && word != "do" &&
         word != "operator";
}

bool AreThree(const Tokens& tokens, size_t first, std::string_view bracket) {
  return tokens[first] == bracket && tokens[first + 1] == bracket && tokens[first + 2] == bracket;
}

std::optional<size_t> TemplateArgumentsStart(const Tokens& tokens, size_t last) {
  int depth = 0;
  for (size_t at = last;
       at < tokens.size() && tokens[at] != ";" && tokens[at] != "{" && tokens[at] != "("; --at) {
    at = std::min(at, tokens.Partner(at).value_or(at));
    depth += tokens[at] == ">" ? 1 : tokens[at] == "<" ? -1 : 0;
    if (depth == 0) return at;
  }
  return std::nullopt;
}

// Of what stands before the chevrons: a name with its scopes and template arguments, a member, a
// subscript, a call, or an expression in parentheses.
std::optional<size_t> KernelStart(const Tokens& tokens, size_t end) {
  for (size_t at = end;;) {
    const std::string_view last = tokens[at - 1];
    if (last == ">" || last == "]" || last == ")") {
      const std::optional<size_t> open =
          last == ">" ? TemplateArgumentsStart(tokens, at - 1) : tokens.Partner(at - 1);
      if (!open) return std::nullopt;
      at = *open;
      if (last == ")" && !IsName(tokens, at - 1) && tokens[at - 1] != ">") return at;
      continue;
    }
    if (!IsName(tokens, --at)) return std::nullopt;
    if (tokens[at - 1] == "template") --at;
    const std::string_view joint = tokens[at - 1];
    if (joint != "::" && joint != "." && joint != "->") return at;
    --at;
    if (joint == "::" && !IsName(tokens, at - 1) && tokens[at - 1] != ">") return at;
  }
}

std::optional<size_t> ClosingChevrons(const Tokens& tokens, size_t first) {
  for (size_t at = first; at < tokens.size() && tokens[at] != ";" && !AreThree(tokens, at, "<");
       ++at) {
    if (AreThree(tokens, at, ">") && tokens[at + 3] == "(") return at;
    at = std::max(at, tokens.Partner(at).value_or(at));
  }
  return std::nullopt;
}

}  // namespace

void RewriteChevrons(Tokens& tokens) {
  for (size_t open = 0; open < tokens.size(); ++open) {
    if (!AreThree(tokens, open, "<")) continue;
    const std::optional<size_t> start = KernelStart(tokens, open);
    const std::optional<size_t> close = start ? ClosingChevrons(tokens, open + 3) : std::nullopt;
    if (!close) continue;
    const std::string kernel = tokens.Spelling(*start, open);
    tokens.InsertBefore(
        *start,
        fmt::format(
            " ::foothill::isa::Prepare([&](auto foothill_take) -> decltype(foothill_take({0})) "
            "{{ return foothill_take({0}); }}, [=](auto... foothill_args) {{ ",
            kernel));
    tokens.Replace(
        open, fmt::format("(foothill_args...); }}, ::foothill::isa::Chevrons({}, kFoothillSoc, ",
                          JsonString(InUtf8(kernel))));
    tokens.Replace(*close, "))");
    for (const size_t spare : {open + 1, open + 2, *close + 1, *close + 2})
      tokens.Replace(spare, "");
  }
}

void DropLaunches(Tokens& tokens) {
  for (size_t open = 0; open < tokens.size(); ++open) {
    if (!AreThree(tokens, open, "<")) continue;
    const std::optional<size_t> start = KernelStart(tokens, open);
    const std::optional<size_t> close = start ? ClosingChevrons(tokens, open + 3) : std::nullopt;
    const std::optional<size_t> last = close ? tokens.Partner(*close + 3) : std::nullopt;
    if (!last) continue;
    tokens.InsertBefore(*start, " void()");
    for (size_t at = *start; at <= *last; ++at) {
      if (tokens[at].find('\n') == std::string_view::npos) tokens.Replace(at, "");
    }
    open = *last;
  }
}

}  // namespace foothill::compiler
