#include "ranks.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void* allocations[512];
static size_t allocation_count;

void Expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  _exit(1);
}

void* OnDevice(const void* host, size_t bytes) {
  EXPECT(allocation_count < COUNT_OF(allocations));
  void** device = &allocations[allocation_count++];
  OK(aclrtMalloc(device, bytes, ACL_MEM_MALLOC_NORMAL_ONLY));
  if (host == NULL) OK(aclrtMemset(*device, bytes, 0, bytes));
  if (host != NULL) OK(aclrtMemcpy(*device, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return *device;
}

void ReadBack(const Rank* self, void* host, const void* device, size_t bytes) {
  OK(aclrtSynchronizeStream(self->stream));
  OK(aclrtMemcpy(host, bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
}

void ExpectInts(const Rank* self, const void* device, const int32_t* expected, size_t count) {
  int32_t found[64];
  EXPECT(count <= COUNT_OF(found));
  ReadBack(self, found, device, count * sizeof(int32_t));
  for (size_t i = 0; i < count; ++i) {
    if (found[i] == expected[i]) continue;
    fprintf(stderr, "rank %u: element %zu is %d, not %d\n", self->rank, i, found[i], expected[i]);
    _exit(1);
  }
}

void Meet(const Rank* self) {
  OK(HcclBarrier(self->comm, self->stream));
  OK(aclrtSynchronizeStream(self->stream));
}

/* Each rank has a pipe of its own, from which it reads the root info. */
static void ShareRoot(Rank* self, int pipes[][2]) {
  if (self->rank == 0) {
    OK(HcclGetRootInfo(&self->root));
    for (uint32_t rank = 1; rank < self->ranks; ++rank)
      EXPECT(write(pipes[rank][1], &self->root, sizeof self->root) == sizeof self->root);
    return;
  }
  for (uint32_t rank = 0; rank < self->ranks; ++rank) close(pipes[rank][1]);
  FILE* from_root = fdopen(pipes[self->rank][0], "r");
  EXPECT(fread(&self->root, sizeof self->root, 1, from_root) == 1);
  fclose(from_root);
}

/* machines_test.sh sets these variables. */
static void EnterMachine(uint32_t rank) {
  const char* network = getenv("NETWORK_OF_OTHER_RANKS");
  const char* ip = getenv("IP_OF_RANK_0");
  if (network != NULL && rank != 0) OK(setns(open(network, O_RDONLY), CLONE_NEWNET));
  if (ip != NULL && rank == 0) OK(setenv("HCCL_IF_IP", ip, 1));
}

static void RunRank(const Scenario* scenario, uint32_t rank, int pipes[][2]) {
  Rank self = {.rank = rank, .ranks = scenario->ranks};
  EnterMachine(rank);
  OK(aclInit(NULL));
  OK(aclrtSetDevice(0));
  OK(aclrtCreateStream(&self.stream));
  ShareRoot(&self, pipes);
  if (!scenario->joins_by_itself) {
    HcclCommConfig config;
    HcclCommConfigInit(&config);
    OK(HcclCommInitRootInfoConfig(self.ranks, &self.root, rank, &config, &self.comm));
  }
  scenario->run(&self);
  if (self.comm != NULL) OK(HcclCommDestroy(self.comm));
  OK(aclrtDestroyStream(self.stream));
  while (allocation_count > 0) OK(aclrtFree(allocations[--allocation_count]));
  OK(aclrtResetDevice(0));
  OK(aclFinalize());
}

bool RunRanks(const Scenario* scenario) {
  int pipes[kMostRanks][2];
  pid_t processes[kMostRanks];
  for (uint32_t rank = 0; rank < scenario->ranks; ++rank) OK(pipe(pipes[rank]));
  for (uint32_t rank = 0; rank < scenario->ranks; ++rank) {
    processes[rank] = fork();
    EXPECT(processes[rank] >= 0);
    if (processes[rank] != 0) continue;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    RunRank(scenario, rank, pipes);
    exit(0);
  }
  for (uint32_t rank = 0; rank < scenario->ranks; ++rank) close(pipes[rank][1]);
  bool passed = true;
  for (uint32_t rank = 0; rank < scenario->ranks; ++rank) {
    int status = 0;
    EXPECT(waitpid(processes[rank], &status, 0) == processes[rank]);
    if (status == (scenario->kills_rank_1 && rank == 1 ? SIGKILL : 0)) continue;
    fprintf(stderr, "rank %u ended with the wait status %#x\n", rank, status);
    passed = false;
  }
  return passed;
}
