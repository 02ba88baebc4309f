/* Ranks that die, leave, stay away or disagree. */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ranks.h"

static const HcclDataType kInt = HCCL_DATA_TYPE_INT32;

/* Returns the communicator's error. The stream reports it once, and later calls are refused. */
static HcclResult AwaitFailure(const Rank* self) {
  EXPECT(aclrtSynchronizeStream(self->stream) != ACL_SUCCESS);
  OK(aclrtSynchronizeDevice());
  HcclResult failure = HCCL_SUCCESS;
  OK(HcclGetCommAsyncError(self->comm, &failure));
  EXPECT(failure != HCCL_SUCCESS && HcclBarrier(self->comm, self->stream) == failure);
  return failure;
}

static void GatherProcesses(const Rank* self, int32_t* processes) {
  void* all = OnDevice(NULL, self->ranks * sizeof(int32_t));
  OK(HcclAllGather(OnDevice((const int32_t[]){getpid()}, 4), all, 1, kInt, self->comm,
                   self->stream));
  ReadBack(self, processes, all, self->ranks * sizeof(int32_t));
}

/* Rank 3 never talks to the dead rank, and learns of it from the failure of rank 2. */
void TestKilledRank(Rank* self) {
  void* x = OnDevice(NULL, 64);
  /* A broadcast from the victim is the last thing that it does. */
  OK(HcclBroadcast(x, 1, kInt, 1, self->comm, self->stream));
  OK(aclrtSynchronizeStream(self->stream));
  if (self->rank == 1) raise(SIGKILL);
  if (self->rank == 3) OK(HcclRecv(x, 1, kInt, 2, self->comm, self->stream));
  if (self->rank != 3) OK(HcclAllReduce(x, x, 16, kInt, HCCL_REDUCE_SUM, self->comm, self->stream));
  EXPECT(AwaitFailure(self) == HCCL_E_REMOTE);
}

static void Stop(pid_t process) {
  OK(kill(process, SIGSTOP));
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/stat", process);
  for (char state = 0; state != 'T'; sched_yield()) {
    FILE* file = fopen(path, "r");
    EXPECT(file != NULL && fscanf(file, "%*d %*s %c", &state) == 1);
    fclose(file);
  }
}

/* Rank 1 is stopped once it is ready to receive more than the sockets can hold, and is killed once
 * rank 0 has begun to send that. A batch starts its receives first, and then its sends in order. */
void TestKilledInTransfer(Rank* self) {
  enum { kLarge = 32 << 20 };
  int32_t processes[3];
  GatherProcesses(self, processes);
  void* note = OnDevice(NULL, 4);
  if (self->rank == 2) {
    OK(HcclRecv(note, 1, kInt, 0, self->comm, self->stream));
    OK(aclrtSynchronizeStream(self->stream));
    OK(kill(processes[1], SIGKILL));
    return;
  }
  if (self->rank == 0) {
    OK(HcclRecv(note, 1, kInt, 1, self->comm, self->stream));
    OK(aclrtSynchronizeStream(self->stream));
    Stop(processes[1]);
  }
  HcclSendRecvItem items[] = {{self->rank == 0 ? HCCL_SEND : HCCL_RECV, OnDevice(NULL, 4 * kLarge),
                               kLarge, kInt, 1 - self->rank},
                              {HCCL_SEND, note, 1, kInt, self->rank == 0 ? 2 : 0}};
  OK(HcclBatchSendRecv(items, 2, self->comm, self->stream));
  EXPECT(AwaitFailure(self) == HCCL_E_REMOTE);
}

/* A rank that has done its part may go, and the others carry on among themselves. */
void TestRankThatLeaves(Rank* self) {
  int32_t processes[3];
  GatherProcesses(self, processes);
  if (self->rank == 0) return;
  /* The parent waits for rank 0 first, so its process soon ceases to exist. */
  while (kill(processes[0], 0) == 0) usleep(1000);
  int32_t* values = OnDevice((const int32_t[]){(int32_t)self->rank, 0}, 8);
  const uint32_t other = 3 - self->rank;
  HcclSendRecvItem items[] = {{HCCL_SEND, values, 1, kInt, other},
                              {HCCL_RECV, values + 1, 1, kInt, other}};
  OK(HcclBatchSendRecv(items, 2, self->comm, self->stream));
  ExpectInts(self, values + 1, (const int32_t[]){(int32_t)other}, 1);
  OK(HcclSend(values, 1, kInt, 0, self->comm, self->stream));
  EXPECT(AwaitFailure(self) == HCCL_E_REMOTE);
}

/* Both ranks wait to receive, and only rank 0 has a time limit. */
void TestSilentRank(Rank* self) {
  OK(setenv("HCCL_EXEC_TIMEOUT", self->rank == 0 ? "1" : "0", 1));
  OK(HcclCommInitRootInfo(2, &self->root, self->rank, &self->comm));
  OK(HcclRecv(OnDevice(NULL, 4), 1, kInt, 1 - self->rank, self->comm, self->stream));
  EXPECT(AwaitFailure(self) == (self->rank == 0 ? HCCL_E_TIMEOUT : HCCL_E_REMOTE));
}

void TestDifferentCounts(Rank* self) {
  OK(HcclBroadcast(OnDevice(NULL, 8), 2 - self->rank, kInt, 0, self->comm, self->stream));
  EXPECT(AwaitFailure(self) == (self->rank == 1 ? HCCL_E_PARA : HCCL_E_REMOTE));
}

void TestShortBuffer(Rank* self) {
  void* x = OnDevice(NULL, self->rank == 1 ? 4 : 4096);
  OK(HcclAllReduce(x, x, 1024, kInt, HCCL_REDUCE_SUM, self->comm, self->stream));
  EXPECT(AwaitFailure(self) == (self->rank == 1 ? HCCL_E_PARA : HCCL_E_REMOTE));
}

/* The stream reports the failure once, and the healthy communicator stays usable on it. */
void TestFailureOfAnotherCommunicator(Rank* self) {
  HcclComm failing = NULL;
  OK(HcclCommInitAll(1, (int32_t[]){0}, &failing));
  void* x = OnDevice(NULL, 4);
  OK(HcclAllGather(x, x, 1024, kInt, failing, self->stream));
  OK(HcclBarrier(self->comm, self->stream));
  EXPECT(aclrtSynchronizeStream(self->stream) != ACL_SUCCESS);
  Meet(self);
  OK(HcclCommDestroy(failing));
}

void TestMissingRank(Rank* self) {
  OK(setenv("HCCL_CONNECT_TIMEOUT", "1", 1));
  EXPECT(HcclCommInitRootInfo(2, &self->root, 0, &self->comm) == HCCL_E_TIMEOUT);
}

void TestSameRankTwice(Rank* self) {
  EXPECT(HcclCommInitRootInfo(2, &self->root, 1, &self->comm) == HCCL_E_TCP_CONNECT);
}
