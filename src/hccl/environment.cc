#include "hccl/environment.h"

#include <ifaddrs.h>
#include <net/if.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <vector>

#include "base/error.h"
#include "hccl/hccl_types.h"
#include "hccl/socket.h"

namespace foothill::hccl {
namespace {

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

struct Interface {
  std::string name;
  std::string ip;
};

// Those with IPv4 addresses come first, and loopback comes last.
std::vector<Interface> Interfaces() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) Fail(HCCL_E_SYSCALL, "the network interfaces cannot be listed");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  std::vector<Interface> found;
  for (const bool loopback : {false, true}) {
    for (const int family : {AF_INET, AF_INET6}) {
      for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
        if (each->ifa_addr != nullptr && each->ifa_addr->sa_family == family &&
            (each->ifa_flags & IFF_UP) != 0 && ((each->ifa_flags & IFF_LOOPBACK) != 0) == loopback)
          found.push_back({each->ifa_name, AddressFrom(*each->ifa_addr).ip});
      }
    }
  }
  return found;
}

bool Selects(std::string_view patterns, std::string_view name) {
  const bool excludes = patterns.starts_with('^');
  patterns.remove_prefix(excludes ? 1 : 0);
  const bool is_exact = patterns.starts_with('=');
  patterns.remove_prefix(is_exact ? 1 : 0);
  std::istringstream list{std::string(patterns)};
  for (std::string pattern; std::getline(list, pattern, ',');) {
    if (!pattern.empty() && (is_exact ? name == pattern : name.starts_with(pattern)))
      return !excludes;
  }
  return excludes;
}

template <class Predicate>
std::string FirstIpWhere(const char* variable, const Predicate& is_chosen) {
  std::string choices;
  for (const Interface& interface : Interfaces()) {
    if (is_chosen(interface)) return interface.ip;
    choices += fmt::format("{}{} ({})", choices.empty() ? "" : ", ", interface.name, interface.ip);
  }
  Fail(HCCL_E_PARA, "{} is \"{}\", but must choose one of this machine's interfaces: {}", variable,
       Variable(variable), choices);
}

std::chrono::seconds Timeout(const char* variable, int usual) {
  constexpr std::chrono::years kNoLimit(10);
  const std::string_view text = Variable(variable);
  if (text.empty()) return std::chrono::seconds(usual);
  int seconds = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  if (error != std::errc() || end != text.end() || seconds < 0) {
    Fail(HCCL_E_PARA, "{} is \"{}\", but must be a whole number of seconds, or 0 for no limit",
         variable, text);
  }
  return seconds == 0 ? kNoLimit : std::chrono::seconds(seconds);
}

}  // namespace

std::optional<std::string> ChosenIp() {
  if (const std::string_view ip = Variable("HCCL_IF_IP"); !ip.empty())
    return FirstIpWhere("HCCL_IF_IP", [&](const Interface& each) { return each.ip == ip; });
  if (const std::string_view names = Variable("HCCL_SOCKET_IFNAME"); !names.empty()) {
    return FirstIpWhere("HCCL_SOCKET_IFNAME",
                        [&](const Interface& each) { return Selects(names, each.name); });
  }
  return std::nullopt;
}

std::chrono::seconds ConnectTimeout() { return Timeout("HCCL_CONNECT_TIMEOUT", 120); }
std::chrono::seconds ExecTimeout() { return Timeout("HCCL_EXEC_TIMEOUT", 1836); }

}  // namespace foothill::hccl
