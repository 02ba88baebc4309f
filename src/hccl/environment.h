// HCCL's environment variables. They are read anew for each communicator.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace foothill::hccl {

// The IP address that HCCL_IF_IP or HCCL_SOCKET_IFNAME chooses, if either is set.
std::optional<std::string> ChosenIp();

std::chrono::seconds ConnectTimeout();
std::chrono::seconds ExecTimeout();

}  // namespace foothill::hccl
