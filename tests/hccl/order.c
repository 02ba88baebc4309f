/* Collectives and streams. */
#include <semaphore.h>
#include <string.h>

#include "ranks.h"

static const HcclDataType kInt = HCCL_DATA_TYPE_INT32;

static void AwaitSemaphore(void* semaphore) { OK(sem_wait(semaphore)); }

static void Sum(void* value, HcclComm comm, aclrtStream stream) {
  OK(HcclAllReduce(value, value, 1, kInt, HCCL_REDUCE_SUM, comm, stream));
}

/* Nothing on the stream can run until all these calls have returned. */
static void TestBetweenOtherWork(const Rank* self) {
  sem_t gate;
  OK(sem_init(&gate, 0, 0));
  int32_t* values = OnDevice(NULL, 2 * sizeof(int32_t));
  OK(aclrtLaunchHostFunc(self->stream, AwaitSemaphore, &gate));
  OK(aclrtMemsetAsync(values, 1, 20 + (int32_t)self->rank, 1, self->stream));
  Sum(values, self->comm, self->stream);
  OK(aclrtMemcpyAsync(values + 1, 4, values, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, self->stream));
  Sum(values, self->comm, self->stream);
  OK(sem_post(&gate));
  ExpectInts(self, values, (const int32_t[]){82, 41}, 2);
}

/* Rank 0 reaches the second collective first, and it still meets rank 1's second. */
static void TestTwoStreams(const Rank* self) {
  sem_t gate;
  OK(sem_init(&gate, 0, self->rank));
  int32_t* values = OnDevice((const int32_t[]){1, 10}, 2 * sizeof(int32_t));
  OK(aclrtLaunchHostFunc(self->stream, AwaitSemaphore, &gate));
  Sum(values, self->comm, self->stream);
  Sum(values + 1, self->comm, NULL);
  OK(aclrtSynchronizeStream(NULL));
  OK(sem_post(&gate));
  ExpectInts(self, values, (const int32_t[]){2, 20}, 2);
}

static void TestDestroyWithQueuedWork(Rank* self) {
  sem_t gate;
  OK(sem_init(&gate, 0, 0));
  int32_t* value = OnDevice((const int32_t[]){3}, sizeof(int32_t));
  OK(aclrtLaunchHostFunc(self->stream, AwaitSemaphore, &gate));
  Sum(value, self->comm, self->stream);
  OK(HcclCommDestroy(self->comm));
  self->comm = NULL;
  OK(sem_post(&gate));
  ExpectInts(self, value, (const int32_t[]){6}, 1);
}

void TestOrder(Rank* self) {
  TestBetweenOtherWork(self);
  TestTwoStreams(self);
  TestDestroyWithQueuedWork(self);
}

/* One thread drives both ranks. */
void TestOneProcess(Rank* self) {
  HcclComm comms[2];
  OK(HcclCommInitAll(2, (int32_t[]){0, 0}, comms));
  char names[3][COMM_NAME_MAX_LENGTH];
  OK(HcclGetCommName(comms[0], names[0]));
  OK(HcclGetCommName(comms[1], names[1]));
  OK(HcclGetCommName(self->comm, names[2]));
  EXPECT(strcmp(names[0], names[1]) == 0 && strcmp(names[0], names[2]) != 0);
  int32_t* values = OnDevice((const int32_t[]){4, 5}, 2 * sizeof(int32_t));
  Sum(values, comms[0], self->stream);
  Sum(values + 1, comms[1], NULL);
  OK(aclrtSynchronizeDevice());
  ExpectInts(self, values, (const int32_t[]){9, 9}, 2);
  OK(HcclCommDestroy(comms[0]));
  OK(HcclCommDestroy(comms[1]));
}
