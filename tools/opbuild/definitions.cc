#include "opbuild/definitions.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cctype>
#include <charconv>

#include "base/crash.h"
#include "base/text.h"
#include "os/files.h"

namespace foothill::opbuild {
namespace {

using NoteKind = isa::Note::Kind;

bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool IsLower(char c) { return c >= 'a' && c <= 'z'; }

void AddTiling(DefinedOperator& op, const isa::Note& note) {
  const auto* layout = static_cast<const isa::TilingLayout*>(note.subject);
  const std::string_view name = note.type;
  if (name == op.type) op.tiling = layout;
  if (!name.starts_with(op.type + '_')) return;
  if (const std::optional<uint64_t> key = NumberIn(name.substr(op.type.size() + 1)))
    op.tiling_by_key[*key] = layout;
}

[[noreturn]] void Refuse(const DefinedOperator& op, const isa::Name& part, std::string_view why) {
  throw std::runtime_error(fmt::format("{}: {} {}", op.type, Quoted(part.c_str()), why));
}

void RequireBuildable(const DefinedOperator& op, const ops::OpParamDef& parameter) {
  const size_t columns = op.definition.Combinations();
  if (!IsIdentifier(parameter.name.c_str())) Refuse(op, parameter.name, "is no C identifier");
  if (parameter.dtypes.size() != columns) {
    Refuse(op, parameter.name,
           fmt::format("has {} in its DataType list, but another has {}; all must have as many",
                       parameter.dtypes.size(), columns));
  }
  if (parameter.initial_value != 0) Refuse(op, parameter.name, "has an InitValue other than 0");
  const ge::DataType first = parameter.dtypes[0];
  const bool fits_an_array = first != ge::DT_FLOAT16 && first != ge::DT_BF16 &&
                             first != ge::DT_DOUBLE &&
                             isa::FactsOfDtype(first).in_kernels != nullptr;
  if (parameter.is_on_host &&
      (!fits_an_array || parameter.option == ops::DYNAMIC ||
       std::ranges::count(parameter.dtypes, first) != std::ssize(parameter.dtypes)))
    Refuse(op, parameter.name,
           "has ValueDepend, for which Foothill needs one tensor of one dtype: fp32, bool or an "
           "integer");
}

std::vector<DefinedOperator> LoadAndDefine(const std::filesystem::path& library) {
  const UsersCode loading("static initialisation", "op_host");
  void* loaded = dlopen(library.c_str(), RTLD_LAZY);
  if (loaded == nullptr)
    throw std::runtime_error(
        fmt::format("cannot load the code of op_host: {}", Printable(dlerror())));
  const auto* list = static_cast<const isa::Note* const*>(dlsym(loaded, "foothill_latest_note"));
  const isa::Note* latest = list == nullptr ? nullptr : *list;
  std::vector<DefinedOperator> operators;
  for (const isa::Note* note = latest; note != nullptr; note = note->earlier) {
    if (note->kind != NoteKind::kDefinition) continue;
    if (std::ranges::count(operators, note->type, &DefinedOperator::type) != 0)
      throw std::runtime_error(fmt::format("OP_ADD registers {} twice", note->type));
    const UsersCode defining("definition", note->type);
    operators.push_back(
        {note->type, static_cast<const isa::Registration*>(note->subject)->Define()});
    for (const isa::Note* other = latest; other != nullptr; other = other->earlier) {
      if (other->kind == NoteKind::kTilingData) AddTiling(operators.back(), *other);
    }
  }
  std::ranges::sort(operators, {}, &DefinedOperator::type);
  return operators;
}

// A child runs the user's code first, so that a crash or an exit there is an ordinary failure here.
void RequireSurvivable(const std::filesystem::path& library) {
  const ScratchFolder scratch;
  const std::filesystem::path messages = scratch.path() / "messages";
  const std::filesystem::path survived = scratch.path() / "survived";
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
  if (child == 0) {
    dup2(creat(messages.c_str(), 0600), STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    try {
      LoadAndDefine(library);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the parent meets the same exception
    }
    _exit(creat(survived.c_str(), 0600) < 0 ? 1 : 0);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (std::filesystem::exists(survived)) return;
  std::fputs(ReadFile(messages).c_str(), stderr);
  throw std::runtime_error(
      "the code of op_host " +
      (WIFEXITED(status) ? fmt::format("called exit({})", WEXITSTATUS(status)) : "crashed") +
      " while its definitions were read");
}

}  // namespace

std::vector<DefinedOperator> ReadDefinitions(const std::filesystem::path& library) {
  RequireSurvivable(library);
  return LoadAndDefine(library);
}

void RequireBuildable(const DefinedOperator& op) {
  if (op.definition.core.tiling == nullptr)
    throw std::runtime_error(
        fmt::format("{} has no tiling function; give it one with SetTiling", op.type));
  for (const auto* side : {&op.definition.inputs, &op.definition.outputs}) {
    for (const ops::OpParamDef& parameter : *side) RequireBuildable(op, parameter);
  }
  for (const ops::OpAttrDef& attribute : op.definition.attributes) {
    if (!IsIdentifier(attribute.name.c_str())) Refuse(op, attribute.name, "is no C identifier");
    if (attribute.default_value.kind() == AttributeValue::Kind::kNone)
      Refuse(op, attribute.name, "has no type; give it one, as with Int() or Float()");
  }
}

std::string SnakeCase(std::string_view name) {
  std::string snake;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool starts_a_word =
        i > 0 && IsUpper(name[i]) && name[i - 1] != '_' &&
        (!IsUpper(name[i - 1]) || (i + 1 < name.size() && IsLower(name[i + 1])));
    if (starts_a_word) snake += '_';
    snake += IsUpper(name[i]) ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
  }
  return snake;
}

bool IsIdentifier(std::string_view name) {
  const auto is_letter = [](char c) { return IsUpper(c) || IsLower(c) || c == '_'; };
  return !name.empty() && is_letter(name[0]) &&
         std::ranges::all_of(name, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

std::optional<uint64_t> NumberIn(std::string_view literal) {
  std::string digits(literal.substr(0, literal.find_last_not_of("uUlL") + 1));
  std::erase(digits, '\'');
  const char second =
      digits.size() > 1 && digits[0] == '0' ? static_cast<char>(digits[1] | 0x20) : '\0';
  const int base = second == 'x' ? 16 : second == 'b' ? 2 : second != '\0' ? 8 : 10;
  const char* end = digits.data() + digits.size();
  uint64_t number = 0;
  const auto [stop, error] =
      std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0), end, number, base);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace foothill::opbuild
