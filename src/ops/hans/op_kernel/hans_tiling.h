// What the host sides and kernels of HANS agree on. The tiling key is the bytes of an element.
#pragma once

#include <cstdint>

namespace hans_op {

// One core's bytes and its loops in `fixed`, padded to a block of the UB.
enum TotalSlot { kTotalBytesSlot, kTotalFixedLoopsSlot, kTotalSlots = 8 };

struct EncodeTiling {
  int64_t count = 0;
  int64_t room = 0;         // each core's in `fixed`; 0 with reshuff
  int64_t stream_room = 0;  // for one stream while it is coded
  // Offsets in the workspace, which starts with each core's counts of the symbols.
  int64_t totals_at = 0;
  int64_t streams_at = 0;
  int64_t blocks_at = 0;
  bool statistic = false;
  bool reshuff = false;
};

struct DecodeTiling {
  int64_t count = 0;
  int64_t fixed_bytes = 0;
  int64_t var_bytes = 0;
  bool reshuff = false;
};

}  // namespace hans_op
