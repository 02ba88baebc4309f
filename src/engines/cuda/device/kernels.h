// The module's kernels, by name.
#pragma once

#include <map>
#include <stdexcept>

#include "engines/cuda/host/driver.h"

namespace foothill::cuda {

using Launcher = void (*)(gpu::StreamId stream, uint32_t blocks, const void* job);

// Filled as the module loads, and only read after that.
inline std::map<std::string_view, Launcher>& Launchers() {
  static auto& launchers = *new std::map<std::string_view, Launcher>;
  return launchers;
}

inline bool Register(std::string_view name, Launcher launcher) {
  return Launchers().emplace(name, launcher).second;
}

inline Launcher LauncherOf(std::string_view name) {
  const auto found = Launchers().find(name);
  if (found == Launchers().end())
    throw std::runtime_error("the cuda engine's module has no kernel " + std::string(name));
  return found->second;
}

}  // namespace foothill::cuda
