// A forked child inherits oneTBB's state but not its threads, which may have held its locks, and
// oneTBB cannot be restarted there. So a child must not enter it if the parent may have used it.
#pragma once

namespace foothill {

// Call this before entering oneTBB.
void NotePoolUse();

bool PoolIsUsed();
bool PoolIsLost();

}  // namespace foothill
