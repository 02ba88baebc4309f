#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ranks.h"

typedef struct {
  HcclDataType id;
  uint32_t size;
  enum { kSigned, kUnsigned, kFloat } kind;
} Type;

static const Type kTypes[] = {
    {HCCL_DATA_TYPE_INT8, 1, kSigned},     {HCCL_DATA_TYPE_INT16, 2, kSigned},
    {HCCL_DATA_TYPE_INT32, 4, kSigned},    {HCCL_DATA_TYPE_INT64, 8, kSigned},
    {HCCL_DATA_TYPE_UINT8, 1, kUnsigned},  {HCCL_DATA_TYPE_UINT16, 2, kUnsigned},
    {HCCL_DATA_TYPE_UINT32, 4, kUnsigned}, {HCCL_DATA_TYPE_UINT64, 8, kUnsigned},
    {HCCL_DATA_TYPE_FP16, 2, kFloat},      {HCCL_DATA_TYPE_BFP16, 2, kFloat},
    {HCCL_DATA_TYPE_FP32, 4, kFloat},      {HCCL_DATA_TYPE_FP64, 8, kFloat},
};

/* Every float type holds these small integers exactly. An integer type keeps the low bits. */
static uint64_t BitsOf(const Type* type, int64_t value) {
  const union {
    double value;
    uint64_t bits;
  } fp64 = {(double)value};
  const union {
    float value;
    uint32_t bits;
  } fp32 = {(float)value};
  if (type->kind != kFloat || value == 0) return (uint64_t)value;
  if (type->id == HCCL_DATA_TYPE_FP64) return fp64.bits;
  if (type->id == HCCL_DATA_TYPE_FP32) return fp32.bits;
  if (type->id == HCCL_DATA_TYPE_BFP16) return fp32.bits >> 16;
  return (fp32.bits >> 16 & 0x8000) | ((fp32.bits & 0x7FFFFFFF) - ((127U - 15) << 23)) >> 13;
}

/* This is from -6 to 6, and never 0, so that products have no signed zero. */
static int64_t Input(uint32_t rank, size_t i) {
  const int64_t value = (int64_t)((i * (2 * rank + 5) + i / 12 * rank) % 12) - 6;
  return value < 0 ? value : value + 1;
}

static int64_t Combined(const Type* type, HcclReduceOp op, int64_t a, int64_t b) {
  const bool a_is_less = type->kind == kUnsigned ? (uint64_t)a < (uint64_t)b : a < b;
  if (op == HCCL_REDUCE_SUM) return a + b;
  if (op == HCCL_REDUCE_PROD) return a * b;
  return a_is_less == (op == HCCL_REDUCE_MIN) ? a : b;
}

static void* InputOnDevice(const Rank* self, const Type* type, size_t count) {
  char* host = malloc(count * type->size);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t bits = BitsOf(type, Input(self->rank, i));
    memcpy(host + i * type->size, &bits, type->size);
  }
  void* device = OnDevice(host, count * type->size);
  free(host);
  return device;
}

/* `device` must hold `count` results, from that of the element `first`. */
static void ExpectReduced(const Rank* self, const Type* type, HcclReduceOp op, const void* device,
                          size_t first, size_t count) {
  char* host = malloc(count * type->size);
  ReadBack(self, host, device, count * type->size);
  for (size_t i = 0; i < count; ++i) {
    int64_t total = Input(0, first + i);
    for (uint32_t rank = 1; rank < self->ranks; ++rank)
      total = Combined(type, op, total, Input(rank, first + i));
    const uint64_t bits = BitsOf(type, total);
    EXPECT(memcmp(host + i * type->size, &bits, type->size) == 0);
  }
  free(host);
}

static void TestEveryTypeAndOp(const Rank* self) {
  enum { kCount = 3301, kShare = 7 };
  const uint32_t root = self->ranks - 1;
  for (const Type* type = kTypes; type < kTypes + COUNT_OF(kTypes); ++type) {
    void* in = InputOnDevice(self, type, kCount);
    for (HcclReduceOp op = HCCL_REDUCE_SUM; op <= HCCL_REDUCE_MIN; ++op) {
      void* all = OnDevice(NULL, kCount * type->size);
      void* one = self->rank == root ? OnDevice(NULL, kCount * type->size) : NULL;
      void* share = OnDevice(NULL, kShare * type->size);
      OK(HcclAllReduce(in, all, kCount, type->id, op, self->comm, self->stream));
      OK(HcclReduce(in, one, kCount, type->id, op, root, self->comm, self->stream));
      OK(HcclReduceScatter(in, share, kShare, type->id, op, self->comm, self->stream));
      ExpectReduced(self, type, op, all, 0, kCount);
      if (self->rank == root) ExpectReduced(self, type, op, one, 0, kCount);
      ExpectReduced(self, type, op, share, kShare * self->rank, kShare);
    }
  }
}

static void TestSizesInPlace(const Rank* self) {
  const Type* type = &kTypes[2];
  const size_t counts[] = {1, 2, 3, 4, 300007};
  OK(HcclAllReduce(NULL, NULL, 0, type->id, HCCL_REDUCE_SUM, self->comm, self->stream));
  for (size_t i = 0; i < COUNT_OF(counts); ++i) {
    void* both = InputOnDevice(self, type, counts[i]);
    OK(HcclAllReduce(both, both, counts[i], type->id, HCCL_REDUCE_SUM, self->comm, self->stream));
    ExpectReduced(self, type, HCCL_REDUCE_SUM, both, 0, counts[i]);
  }
}

static void TestUnevenShares(const Rank* self) {
  const Type* type = &kTypes[2];
  const uint64_t counts[] = {4, 1, 2};
  const uint64_t starts[] = {5, 0, 2};
  void* out = OnDevice(NULL, counts[self->rank] * type->size);
  OK(HcclReduceScatterV(InputOnDevice(self, type, 9), counts, starts, out, counts[self->rank],
                        type->id, HCCL_REDUCE_MAX, self->comm, self->stream));
  ExpectReduced(self, type, HCCL_REDUCE_MAX, out, starts[self->rank], counts[self->rank]);
}

static void AllReduceOnHost(const Rank* self, void* values, size_t count, size_t size,
                            HcclDataType type, HcclReduceOp op) {
  void* device = OnDevice(values, count * size);
  OK(HcclAllReduce(device, device, count, type, op, self->comm, self->stream));
  ReadBack(self, values, device, count * size);
}

static void TestRoundingOfThreeRanks(const Rank* self) {
  /* In the order of the ranks, (1e8 - 1e8) + 1 is 1. Every other order loses the 1. */
  const float term = (const float[]){1e8F, -1e8F, 1}[self->rank];
  float sums[] = {term, term, term};
  AllReduceOnHost(self, sums, 3, sizeof(float), HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM);
  EXPECT(sums[0] == 1 && sums[1] == 1 && sums[2] == 1);

  /* 256 + 1 + 1 is 258 in bf16, and 2048 + 1 + 1 is 2050 in fp16, only if rounded once. */
  uint16_t bf16 = self->rank == 0 ? 0x4380 : 0x3F80;
  uint16_t fp16 = self->rank == 0 ? 0x6800 : 0x3C00;
  AllReduceOnHost(self, &bf16, 1, 2, HCCL_DATA_TYPE_BFP16, HCCL_REDUCE_SUM);
  AllReduceOnHost(self, &fp16, 1, 2, HCCL_DATA_TYPE_FP16, HCCL_REDUCE_SUM);
  EXPECT(bf16 == 0x4381 && fp16 == 0x6801);

  for (HcclReduceOp op = HCCL_REDUCE_MAX; op <= HCCL_REDUCE_MIN; ++op) {
    float values[] = {1, 2, 3};
    values[self->rank] = NAN;
    AllReduceOnHost(self, values, 3, sizeof(float), HCCL_DATA_TYPE_FP32, op);
    EXPECT(isnan(values[0]) && isnan(values[1]) && isnan(values[2]));
  }
}

void TestReductions(Rank* self) {
  TestEveryTypeAndOp(self);
  TestSizesInPlace(self);
  TestUnevenShares(self);
  if (self->ranks == 3) TestRoundingOfThreeRanks(self);
}
