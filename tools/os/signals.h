// How the command ends when it is told to.
#pragma once

#include <array>
#include <csignal>

namespace foothill {

inline constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

// From now on, one of those signals or SIGPIPE stops the descendants, removes every UnfinishedPath
// and then ends the process. A signal that was ignored stays ignored.
void EndCleanlyOnSignals();

// Never returns if such a signal has come, so that its effects are not reported as failures.
void StallIfEnding();

// Ends the children, their children and so on, and waits for them.
void StopDescendants();

}  // namespace foothill
