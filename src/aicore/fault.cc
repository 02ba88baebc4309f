#include "aicore/fault.h"

namespace foothill::aicore {

void ThrowFault(Kind kind, fmt::string_view format, fmt::format_args arguments) {
  throw Fault{kind, fmt::vformat(format, arguments)};
}

void RequireWithin(std::string_view name, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return;
  if (most == kMostElements) {
    Stop(Kind::kBadArgument, "was given {} for {}, which is negative or absurdly large", value,
         name);
  }
  Stop(Kind::kBadArgument, "was given {} for {}; it must be from {} to {}", value, name, least,
       most);
}

void RequireType(bool allowed, isa::Element element) {
  if (!allowed) Stop(Kind::kUnsupportedType, "cannot work on {}", NameOf(element));
}

void RequireLane(isa::Element element) {
  RequireType(8 % element.bytes == 0 && element.type != isa::Type::kInt4, element);
}

std::string NameOf(isa::Element element) {
  if (element.type == isa::Type::kOther) return fmt::format("a type of {} bytes", element.bytes);
  return foothill::NameOf(static_cast<aclDataType>(element.type));
}

std::string_view NameOf(isa::Pipe pipe) {
  constexpr std::string_view kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL", "FIX"};
  return kNames[static_cast<size_t>(pipe) % std::size(kNames)];
}

}  // namespace foothill::aicore
