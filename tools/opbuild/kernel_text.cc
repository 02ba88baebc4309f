#include "opbuild/kernel_text.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cc/chevrons.h"
#include "cc/dialect.h"
#include "cc/entries.h"

namespace foothill::opbuild {
namespace {

using compiler::Entry;
using compiler::Tokens;

std::string CallOf(const Tokens& tokens, const Entry& entry, size_t tensors) {
  std::string arguments;
  for (size_t i = 0; i < entry.template_parameters.size(); ++i) {
    arguments += i == 0 ? "<" : ", ";
    arguments += entry.template_parameters[i]
                     ? fmt::format("typename FoothillChosen::template Type<{}>", i)
                     : fmt::format("::foothill::isa::AnyNumber<FoothillChosen::Value({})>{{}}", i);
  }
  const std::string call =
      fmt::format("::foothill::isa::CallEntry<{0}, &{1}{2}>(&{1}{2}, foothill_addresses);", tensors,
                  tokens[entry.name], arguments.empty() ? "" : arguments + " >");
  if (arguments.empty()) return "(void)foothill_key; " + call;
  return "::foothill::tpl::WithInstance<kFoothillTplDeclared, kFoothillTplSelected>(foothill_key, "
         "[&](auto foothill_chosen) { using FoothillChosen = decltype(foothill_chosen); " +
         call + " });";
}

void AddStruct(const isa::TilingLayout& layout, std::set<std::string_view>& written,
               std::string& text) {
  if (!written.insert(layout.name).second) return;
  std::string fields;
  for (const isa::TilingField& field : std::span(layout.fields, layout.field_count)) {
    if (field.nested != nullptr) AddStruct(*field.nested, written, text);
    fields += fmt::format("  {} {}{}{{}};\n", field.type, field.name,
                          field.count == 0 ? "" : fmt::format("[{}]", field.count));
  }
  text += fmt::format(
      "\nstruct {0} {{\n{1}}};\nstatic_assert(sizeof({0}) == {2}, \"it must be as the host has "
      "it\");\n",
      layout.name, fields, layout.bytes);
}

}  // namespace

std::set<uint64_t> KeysIn(std::string_view preprocessed) {
  const Tokens tokens(preprocessed);
  std::set<uint64_t> keys;
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at] != "FoothillKeyIs" || tokens[at - 1] != "::") continue;
    size_t inner = at + 1;
    while (tokens[inner] == "(") ++inner;
    const std::optional<uint64_t> key = NumberIn(tokens[inner]);
    if (!key || tokens.Partner(at + 1) != inner + (inner - at - 1)) return {};
    keys.insert(*key);
  }
  return keys;
}

bool AreAlike(std::string_view a, std::string_view b) {
  const auto bare = [](std::string_view name) {
    std::string letters(name);
    std::erase(letters, '_');
    return letters;
  };
  return EqualIgnoringCase(bare(a), bare(b));
}

void AddEnter(Preprocessed& kernel, const std::string& entry_name, size_t tensors,
              bool imitates_clang) {
  Tokens tokens(kernel.text);
  const std::vector<Entry> entries = compiler::TakeEntries(tokens);
  // Nothing can call them. Ascend's build does not read them either, so some are stale.
  compiler::DropLaunches(tokens);
  compiler::RewriteDialect(tokens, imitates_clang);
  auto entry = std::ranges::find_if(entries, [&](const Entry& each) {
    return AreAlike(compiler::InUtf8(tokens[each.name]), entry_name);
  });
  if (entries.size() == 1) entry = entries.begin();
  if (entry == entries.end()) {
    throw std::runtime_error(fmt::format("{}: no __global__ function is named {}",
                                         Printable(kernel.label), Printable(entry_name)));
  }
  if (!entry->template_parameters.empty() &&
      kernel.text.find("kFoothillTplSelected") == std::string::npos) {
    throw std::runtime_error(fmt::format("{}: {} is a template, so it needs an ASCENDC_TPL_SEL",
                                         Printable(kernel.label),
                                         compiler::InUtf8(tokens[entry->name])));
  }
  const std::string call = CallOf(tokens, *entry, tensors);
  kernel.only_symbol = "foothill_enter_" + Digest(kernel.text + call);
  // Beside the entry, which may be in a namespace.
  tokens.InsertAfter(
      entry->closing_brace,
      fmt::format(
          R"( extern "C" void {}(uint64_t foothill_key, uint8_t* const* foothill_addresses) {{ {} }})",
          kernel.only_symbol, call));
  kernel.text = tokens.Edited();
}

std::string PreludeOf(const DefinedOperator& op) {
  std::string text =
      "#include \"ascendc/kernel/instance.h\"\n#include "
      "\"ascendc/kernel_tiling/kernel_tiling.h\"\n";
  std::set<std::string_view> written;
  if (op.tiling != nullptr) AddStruct(*op.tiling, written, text);
  for (const auto& [key, layout] : op.tiling_by_key) AddStruct(*layout, written, text);
  return text +
         "\n#ifdef FOOTHILL_REGISTERED_TILING\nusing FOOTHILL_TILING_DATA = "
         "FOOTHILL_REGISTERED_TILING;\n#endif\n";
}

}  // namespace foothill::opbuild
