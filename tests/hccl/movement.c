/* The calls without arithmetic, on three ranks. Element i of rank r starts as 100 * r + i. */
#include "ranks.h"

static const HcclDataType kInt = HCCL_DATA_TYPE_INT32;

static int32_t* Numbers(const Rank* self) {
  int32_t numbers[12];
  for (int32_t i = 0; i < 12; ++i) numbers[i] = 100 * (int32_t)self->rank + i;
  return OnDevice(numbers, sizeof numbers);
}

static int32_t* Zeros(void) { return OnDevice(NULL, 12 * sizeof(int32_t)); }

static void TestEvenCollectives(const Rank* self) {
  const int32_t r = (int32_t)self->rank;
  int32_t* out = Numbers(self);
  OK(HcclBroadcast(out, 2, kInt, 1, self->comm, self->stream));
  ExpectInts(self, out, (const int32_t[]){100, 101, 100 * r + 2}, 3);

  out = Zeros();
  OK(HcclScatter(r == 2 ? Numbers(self) : NULL, out, 2, kInt, 2, self->comm, self->stream));
  ExpectInts(self, out, (const int32_t[]){200 + 2 * r, 201 + 2 * r, 0}, 3);

  out = Numbers(self);
  OK(HcclAllGather(out + 2 * r, out, 2, kInt, self->comm, self->stream));
  ExpectInts(self, out, (const int32_t[]){0, 1, 102, 103, 204, 205, 100 * r + 6}, 7);

  out = Numbers(self);
  OK(HcclAlltoAll(out, 4, HCCL_DATA_TYPE_FP8E4M3, out, 1, kInt, self->comm, self->stream));
  ExpectInts(self, out, (const int32_t[]){r, 100 + r, 200 + r, 100 * r + 3}, 4);
}

static void TestUnevenCollectives(const Rank* self) {
  const int32_t r = (int32_t)self->rank;
  const uint64_t as_many_as_its_rank[] = {0, 1, 2};
  int32_t* out = Zeros();
  OK(HcclAllGatherV(Numbers(self), self->rank, out, as_many_as_its_rank,
                    (const uint64_t[]){0, 3, 0}, kInt, self->comm, self->stream));
  ExpectInts(self, out, (const int32_t[]){200, 201, 0, 100, 0}, 5);

  out = Zeros();
  const uint64_t counts[] = {self->rank, self->rank, self->rank};
  OK(HcclAlltoAllV(Numbers(self), counts, (const uint64_t[]){1, 4, 7}, kInt, out,
                   as_many_as_its_rank, (const uint64_t[]){0, 0, 2}, kInt, self->comm,
                   self->stream));
  ExpectInts(self, out, (const int32_t[]){101 + 3 * r, 0, 201 + 3 * r, 202 + 3 * r, 0}, 5);
}

static void TestSends(const Rank* self) {
  int32_t* in = Numbers(self);
  int32_t* out = Zeros();
  for (int32_t i = 0; i < 2; ++i) {
    if (self->rank == 2) OK(HcclSend(in + i, 1, kInt, 0, self->comm, self->stream));
    if (self->rank == 0) OK(HcclRecv(out + i, 1, kInt, 2, self->comm, self->stream));
  }
  if (self->rank == 0) ExpectInts(self, out, (const int32_t[]){200, 201, 0}, 3);

  /* In a ring, every rank sends before it receives. */
  const uint32_t next = (self->rank + 1) % 3;
  const uint32_t previous = (self->rank + 2) % 3;
  HcclSendRecvItem items[] = {{HCCL_SEND, in, 1, kInt, next},
                              {HCCL_SEND, in + 5, 1, kInt, self->rank},
                              {HCCL_RECV, out, 1, kInt, previous},
                              {HCCL_RECV, out + 1, 1, kInt, self->rank}};
  OK(HcclBatchSendRecv(items, COUNT_OF(items), self->comm, self->stream));
  OK(HcclGroupStart());
  OK(HcclGroupStart());
  OK(HcclSend(in + 7, 1, kInt, previous, self->comm, self->stream));
  OK(HcclGroupEnd());
  OK(HcclRecv(out + 2, 1, kInt, next, self->comm, self->stream));
  OK(HcclGroupEnd());
  const int32_t expected[] = {100 * previous, 100 * self->rank + 5, 100 * next + 7};
  ExpectInts(self, out, expected, 3);
}

void TestMovement(Rank* self) {
  uint32_t rank = 0;
  uint32_t ranks = 0;
  OK(HcclGetRankId(self->comm, &rank));
  OK(HcclGetRankSize(self->comm, &ranks));
  EXPECT(rank == self->rank && ranks == 3);
  TestEvenCollectives(self);
  TestUnevenCollectives(self);
  TestSends(self);
  Meet(self);
}
