#include "compiler/entries.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/stub_types.h"

namespace foothill::compiler {
namespace {

struct Definition {
  size_t name;
  size_t closing_brace;
};

bool IsTemplateOrStatic(const Tokens& tokens, size_t name, size_t parameters_end) {
  for (size_t at = parameters_end; at < tokens.size(); --at) {
    const std::string_view token = tokens[at];
    if (token == "template" || token == "static" || token == "auto") return true;
    if (at < name && (token == ";" || token == "{" || token == "}")) break;
  }
  return false;
}

std::optional<Definition> DefinitionAt(const Tokens& tokens, size_t mark) {
  std::optional<size_t> name;
  for (size_t at = mark + 1; at < tokens.size() && tokens[at] != ";" && tokens[at] != kEntryMark;
       ++at) {
    const std::optional<size_t> partner = tokens.Partner(at);
    if (tokens[at] == "{") {
      if (!name || !partner || !tokens.IsWord(*name) || tokens[*name - 1] == "::") break;
      if (IsTemplateOrStatic(tokens, *name, *tokens.Partner(*name + 1))) break;
      return Definition{*name, *partner};
    }
    if (!name && tokens[at] == "(" && partner && tokens[at - 1] != "__attribute__") name = at - 1;
    at = std::max(at, partner.value_or(at));
  }
  return std::nullopt;
}

// Without their default arguments.
std::vector<std::pair<size_t, size_t>> ParametersOf(const Tokens& tokens, size_t open) {
  const size_t close = *tokens.Partner(open);
  std::vector<std::pair<size_t, size_t>> parameters;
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

// The function has another name in C++, so that a declaration of the user's cannot clash with it.
// Both are weak, as an entry may be defined in a header.
Stub AddStub(Tokens& tokens, const Definition& definition, StubTypes& types) {
  const std::string_view name = tokens[definition.name];
  std::string own;
  std::string declared = "unsigned int foothill_blocks, void* foothill_stream";
  std::string passed;
  int number = 0;
  for (const auto& [begin, end] : ParametersOf(tokens, definition.name + 1)) {
    own += (own.empty() ? "" : ", ") + tokens.Spelling(begin, end);
    declared += fmt::format(", {} foothill_argument{}", types.For(begin, end), ++number);
    passed += fmt::format(", foothill_argument{}", number);
  }
  tokens.InsertAfter(
      definition.closing_brace,
      fmt::format(
          R"( extern "C" {{ {3} unsigned int foothill_stub_{0}({1}) __asm__("aclrtlaunch_{0}"); )"
          R"(unsigned int foothill_stub_{0}({1}) {{ return ::foothill::isa::LaunchFromStub({{::foothill::isa::Target::Route::kStub, )"
          R"({{"{0}", ::foothill::isa::Here()}}, kFoothillSoc, foothill_blocks, foothill_stream}}, {4}{2}); }} )"
          R"({3} extern const ::foothill::isa::BinaryEntry foothill_kernel_{0}; )"
          R"(const ::foothill::isa::BinaryEntry foothill_kernel_{0} = ::foothill::isa::Packed<{4}>::Entry("{0}", kFoothillSoc); }})",
          name, declared, passed, R"(__attribute__((weak, visibility("default"))))",
          fmt::format("static_cast<void (*)({})>({})", own, name)));
  return {std::string(name),
          fmt::format(R"(extern "C" unsigned int aclrtlaunch_{}({});)", name, declared)};
}

}  // namespace

std::vector<Stub> AddStubs(Tokens& tokens) {
  std::multimap<std::string_view, Definition> definitions;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != kEntryMark) continue;
    tokens.Replace(at, std::string(std::string_view("__global__").size(), ' '));
    if (const std::optional<Definition> found = DefinitionAt(tokens, at))
      definitions.emplace(tokens[found->name], *found);
  }
  StubTypes types(tokens);
  std::vector<Stub> stubs;
  for (const auto& [name, definition] : definitions) {
    if (definitions.count(name) == 1) stubs.push_back(AddStub(tokens, definition, types));
  }
  return stubs;
}

}  // namespace foothill::compiler
