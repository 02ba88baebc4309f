// The fields of the library's tiling structs. The host's structs and the kernel's are both made
// from these lists, so their layouts agree.
#pragma once

// clang-format off
#define FOOTHILL_LIBRARY_TILINGS(STRUCT, U32, I32)                                                 \
  /* srcOriWidth is that of each row's data, without its padding. */                               \
  STRUCT(PadTiling, U32(srcHeight) U32(srcWidth) U32(srcOriWidth))                                 \
  STRUCT(UnPadTiling, U32(srcHeight) U32(srcWidth))                                                \
  STRUCT(SoftMaxTiling, U32(srcM) U32(srcK))                                                       \
  /* b * s rows, each padded to hLength. */                                                        \
  STRUCT(LayerNormTiling, U32(bLength) U32(sLength) U32(hLength) U32(originalHLength))             \
  STRUCT(RmsNormTiling, U32(bLength) U32(sLength) U32(hLength) U32(originalHLength))               \
  /* Kernels find 8-byte words after this one, so it must have an even number of fields. */        \
  STRUCT(TCubeTiling,                                                                              \
         I32(usedCoreNum) I32(M) I32(N) I32(Ka) I32(Kb)                                            \
         I32(singleCoreM) I32(singleCoreN) I32(singleCoreK) I32(baseM) I32(baseN) I32(baseK)       \
         I32(depthA1) I32(depthB1) I32(stepM) I32(stepN) I32(stepKa) I32(stepKb)                   \
         I32(isBias) I32(transLength) I32(iterateOrder) I32(dbL0A) I32(dbL0B) I32(dbL0C)         \
         I32(shareMode) I32(shareL1Size) I32(shareL0CSize) I32(shareUbSize)                        \
         I32(batchM) I32(batchN) I32(singleBatchM) I32(singleBatchN) I32(reserved))
// clang-format on
