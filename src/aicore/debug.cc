// printf, DumpTensor and assertions.
#include <fmt/args.h>
#include <fmt/printf.h>

#include <cstdio>
#include <cstdlib>

#include "aicore/core.h"
#include "aicore/vector/lanes.h"
#include "base/bytes.h"
#include "base/text.h"

namespace foothill::isa {
namespace {

using aicore::Core;

// Throws fmt::format_error if the arguments do not suit the format.
std::string Formatted(const Message& message) {
  fmt::dynamic_format_arg_store<fmt::printf_context> arguments;
  for (const Printed& each : std::span(message.arguments, message.count)) {
    switch (each.kind) {
      case Printed::Kind::kInt:
        arguments.push_back(static_cast<int32_t>(each.integer));
        break;
      case Printed::Kind::kUnsigned:
        arguments.push_back(static_cast<uint32_t>(each.integer));
        break;
      case Printed::Kind::kLong:
        arguments.push_back(static_cast<int64_t>(each.integer));
        break;
      case Printed::Kind::kUnsignedLong:
        arguments.push_back(each.integer);
        break;
      case Printed::Kind::kReal:
        arguments.push_back(each.real);
        break;
      case Printed::Kind::kText:
        arguments.push_back(each.pointer == nullptr ? "(null)"
                                                    : static_cast<const char*>(each.pointer));
        break;
      case Printed::Kind::kPointer:
        arguments.push_back(each.pointer);
        break;
    }
  }
  return fmt::vsprintf(fmt::string_view(message.format == nullptr ? "(null)" : message.format),
                       fmt::basic_format_args<fmt::printf_context>(arguments));
}

// This is the format with each conversion that does not suit its argument replaced by one that
// does.
std::string SuitableFormat(const Message& message) {
  // These are in the order of Printed::Kind.
  constexpr const char* kConversions[] = {"%d", "%u", "%d", "%u", "%f", "%s", "%p"};
  const std::string_view format = message.format;
  std::string suitable;
  for (size_t at = 0, next = 0; at < format.size();) {
    const size_t end =
        format[at] == '%' ? format.find_first_not_of("-+ #.0123456789lhz", at + 1) : at;
    std::string part(format.substr(at, std::min(end, format.size()) - at + 1));
    at += part.size();
    if (part[0] == '%' && part != "%%") {
      try {
        Formatted({part.c_str(), message.arguments + next, next < message.count ? 1U : 0U});
      } catch (const fmt::format_error&) {
        part = next < message.count
                   ? kConversions[static_cast<size_t>(message.arguments[next].kind)]
                   : Replaced(part, "%", "%%");
      }
      next = std::min(next + 1, message.count);
    }
    suitable += part;
  }
  return suitable;
}

std::string FormattedAnyway(const Message& message) {
  try {
    return Formatted(message);
  } catch (const fmt::format_error& error) {
    if (Core* core = Core::Current()) {
      core->Report(Severity::kWarning,
                   {Kind::kBadArgument,
                    fmt::format("has arguments that do not suit its format: {}", error.what())});
    }
    return Formatted({SuitableFormat(message).c_str(), message.arguments, message.count});
  }
}

std::string Reason(const char* condition, const Message& message) {
  std::string text = condition != nullptr ? condition : FormattedAnyway(message);
  text.erase(text.find_last_not_of('\n') + 1);
  return "failed: " + text;
}

std::string TextOf(const uint8_t* bytes, Element element) {
  uint64_t wide = 0;
  auto* into = reinterpret_cast<uint8_t*>(&wide);
  if (aicore::IsFloat(element)) {
    aicore::Convert(Rounding::kNone, {Type::kFloat, 4}, into, {bytes, element}, 1);
    return fmt::format("{}", LoadAs<float>(into));
  }
  const bool is_signed = aicore::IsSigned(element);
  aicore::Convert(Rounding::kNone, {is_signed ? Type::kInt64 : Type::kUint64, 8}, into,
                  {bytes, element}, 1);
  return is_signed ? std::to_string(static_cast<int64_t>(wide)) : std::to_string(wide);
}

}  // namespace

int Print(const Call& call, const Message& message) {
  if (!InKernel()) {
    const std::string text = FormattedAnyway(message);
    return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
  }
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const std::string text = FormattedAnyway(message);
    core.grid().Print(core, text);
    return static_cast<int>(text.size());
  });
}

bool WaivesAssertion(const Call& call) {
  return InKernel() && Core::Execute(call, Pipe::kScalar,
                                     [](Core& core) { return core.Waives(Kind::kAssertion); });
}

void FailAssertion(const Call& call, const char* condition, const Message& message) {
  if (InKernel()) {
    Core::Execute(call, Pipe::kScalar, [&](Core& /*core*/) {
      throw aicore::Fault{Kind::kAssertion, Reason(condition, message)};
    });
    Core::Leave();
  }
  std::fflush(stdout);
  std::fprintf(stderr, "%s:%d: assert %s\n", call.site.file, call.site.line,
               Reason(condition, message).c_str());
  std::abort();
}

void Refuse(const Call& call, const char* reason) {
  Core::Execute(call, Pipe::kScalar, [&](Core& /*core*/) {
    aicore::Stop(Kind::kBadArgument, "is refused: {}", reason);
  });
  Core::Leave();
}

void DumpTensor(const Call& call, const Endpoint& tensor, uint32_t tag, int64_t count,
                int64_t row_length) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const Element element = tensor.local.element;
    aicore::RequireWithin("the count", count, 0, aicore::kMostElements);
    aicore::RequireType(aicore::IsFloat(element) || aicore::IsInteger(element), element);
    const uint8_t* values =
        tensor.is_global
            ? core.gm().Read(tensor.global, count * element.bytes)
            : core.local().Check(tensor.local, 0, count * element.bytes, aicore::Access::kRead);
    std::string text = fmt::format(
        "DumpTensor: desc={}, block={}, addr={:#x}, data_type={}, position={}, dump_size={}\n[",
        tag, core.block(),
        tensor.is_global ? AddressOf(values)
                         : static_cast<uintptr_t>(aicore::OffsetOf(tensor.local.address)),
        aicore::NameOf(element),
        aicore::NameOf(tensor.is_global ? Space::kGm : core.local().SpaceOf(tensor.local)), count);
    for (int64_t i = 0; i < count; ++i) {
      if (i > 0) text += row_length > 0 && i % row_length == 0 ? ",\n " : ", ";
      text += TextOf(values + i * element.bytes, element);
    }
    core.grid().Print(core, text + "]\n");
  });
}

}  // namespace foothill::isa
