#include "cc/entries.h"

#include <fmt/format.h>

#include <algorithm>

#include "cc/parameters.h"
#include "cc/stub_types.h"

namespace foothill::compiler {
namespace {

// Where one of these words comes in its declaration, if it does.
std::optional<size_t> FindInHead(const Tokens& tokens, size_t name,
                                 std::initializer_list<std::string_view> words) {
  for (size_t at = *tokens.Partner(name + 1); at < tokens.size(); --at) {
    const std::string_view token = tokens[at];
    if (std::ranges::count(words, token) != 0) return at;
    if (at < name && (token == ";" || token == "{" || token == "}")) break;
  }
  return std::nullopt;
}

std::vector<bool> TemplateParametersOf(const Tokens& tokens, size_t name) {
  std::vector<bool> is_type;
  const std::optional<size_t> start = FindInHead(tokens, name, {"template"});
  int angles = 0;
  for (size_t at = start.value_or(name) + 1; at < name; ++at) {
    angles += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
    if (angles == 0) break;
    if (angles == 1 && (tokens[at] == "," || at == *start + 1))
      is_type.push_back(tokens[at + 1] == "class" || tokens[at + 1] == "typename");
    at = std::max(at, tokens.Partner(at).value_or(at));
  }
  return is_type;
}

std::optional<Entry> EntryAt(const Tokens& tokens, size_t mark) {
  std::optional<size_t> name;
  for (size_t at = mark + 1; at < tokens.size() && tokens[at] != ";" && tokens[at] != kEntryMark;
       ++at) {
    const std::optional<size_t> partner = tokens.Partner(at);
    if (tokens[at] == "{") {
      if (!name || !partner || !tokens.IsWord(*name) || tokens[*name - 1] == "::") break;
      return Entry{*name, *partner, TemplateParametersOf(tokens, *name)};
    }
    if (!name && tokens[at] == "(" && partner && tokens[at - 1] != "__attribute__") name = at - 1;
    at = std::max(at, partner.value_or(at));
  }
  return std::nullopt;
}

// Python shows the names, and holds arrays to the types.
std::string NotesOn(const Tokens& tokens, const Entry& definition) {
  const TokenRange body{tokens.Partner(definition.closing_brace).value_or(0),
                        definition.closing_brace};
  std::string notes;
  for (const TokenRange& parameter : ParametersOf(tokens, definition.name + 1)) {
    const std::string_view name = NameOfParameter(tokens, parameter);
    notes += fmt::format("{}:{} ", name, FloatTypeOfCasts(tokens, name, body));
  }
  return notes;
}

// The function has another name in C++, so that a declaration of the user's cannot clash with it.
// Both are weak, as an entry may be defined in a header.
Stub AddStub(Tokens& tokens, const Entry& definition, StubTypes& types) {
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
          R"(const ::foothill::isa::BinaryEntry foothill_kernel_{0} = ::foothill::isa::Packed<{4}>::Entry("{0}", kFoothillSoc); )"
          R"({3} extern const ::foothill::isa::EntryNotes foothill_notes_{0}; )"
          R"(const ::foothill::isa::EntryNotes foothill_notes_{0} = {{"{5}", ::foothill::isa::Packed<{4}>::kPointees}}; }})",
          name, declared, passed, R"(__attribute__((weak, visibility("default"))))",
          fmt::format("static_cast<void (*)({})>({})", own, name), NotesOn(tokens, definition)));
  return {InUtf8(name),
          fmt::format(R"(extern "C" unsigned int aclrtlaunch_{}({});)", name, declared)};
}

}  // namespace

std::vector<Entry> TakeEntries(Tokens& tokens) {
  std::vector<Entry> entries;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != kEntryMark) continue;
    tokens.Replace(at, std::string(std::string_view("__global__").size(), ' '));
    if (std::optional<Entry> found = EntryAt(tokens, at)) entries.push_back(std::move(*found));
  }
  return entries;
}

std::vector<Stub> AddStubs(Tokens& tokens) {
  std::multimap<std::string_view, Entry> definitions;
  for (const Entry& entry : TakeEntries(tokens)) {
    if (!FindInHead(tokens, entry.name, {"template", "static", "auto"}))
      definitions.emplace(tokens[entry.name], entry);
  }
  StubTypes types(tokens);
  std::vector<Stub> stubs;
  for (const auto& [name, definition] : definitions) {
    if (definitions.count(name) == 1) stubs.push_back(AddStub(tokens, definition, types));
  }
  return stubs;
}

}  // namespace foothill::compiler
