/* Arguments and settings: what is refused, and what happens without any. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "acl/acl_mdl.h"
#include "ranks.h"

static const HcclDataType kInt = HCCL_DATA_TYPE_INT32;
static const HcclReduceOp kSum = HCCL_REDUCE_SUM;

static void TestBadJoins(const Rank* self) {
  static const HcclRootInfo kBlank;
  HcclComm comm = NULL;
  EXPECT(HcclGetRootInfo(NULL) == HCCL_E_PTR);
  EXPECT(HcclCommInitRootInfo(2, NULL, 0, &comm) == HCCL_E_PTR);
  EXPECT(HcclCommInitRootInfo(2, &kBlank, 0, &comm) == HCCL_E_PARA);
  EXPECT(HcclCommInitRootInfo(0, &self->root, 0, &comm) == HCCL_E_PARA);
  EXPECT(HcclCommInitRootInfo(2, &self->root, 2, &comm) == HCCL_E_PARA);
  EXPECT(HcclCommInitAll(1, (int32_t[]){64}, &comm) == HCCL_E_PARA);
  const char* const settings[][2] = {{"HCCL_IF_IP", "0.0.0.0"},
                                     {"HCCL_SOCKET_IFNAME", "=l"},
                                     {"HCCL_CONNECT_TIMEOUT", "soon"},
                                     {"HCCL_EXEC_TIMEOUT", "-1"}};
  for (size_t i = 0; i < COUNT_OF(settings); ++i) {
    OK(setenv(settings[i][0], settings[i][1], 1));
    EXPECT(HcclCommInitRootInfo(2, &self->root, 0, &comm) == HCCL_E_PARA);
    OK(unsetenv(settings[i][0]));
  }
}

static void TestCaptureAndFork(const Rank* self) {
  aclmdlRI graph = NULL;
  OK(aclmdlRICaptureBegin(self->stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  EXPECT(HcclBarrier(self->comm, self->stream) == HCCL_E_NOT_SUPPORT);
  EXPECT(HcclSend(NULL, 0, kInt, 1, self->comm, self->stream) == HCCL_E_NOT_SUPPORT);
  OK(aclmdlRICaptureEnd(self->stream, &graph));
  OK(aclmdlRIDestroy(graph));

  const pid_t child = fork();
  if (child == 0) {
    EXPECT(HcclBarrier(self->comm, self->stream) == HCCL_E_UNAVAIL);
    _exit(HcclCommDestroy(self->comm));
  }
  int status = -1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

/* Only rank 0 makes the bad calls, and the ranks must stay in step all the same. */
void TestBadArguments(Rank* self) {
  HcclComm comm = self->comm;
  void* x = OnDevice((const int32_t[]){7}, sizeof(int32_t));
  if (self->rank == 0) {
    TestBadJoins(self);
    TestCaptureAndFork(self);
    EXPECT(HcclAllReduce(NULL, x, 1, kInt, kSum, comm, NULL) == HCCL_E_PTR);
    EXPECT(HcclAllReduce(x, x, 1, kInt, kSum, NULL, NULL) == HCCL_E_PTR);
    EXPECT(HcclAllReduce(x, x, UINT64_MAX, kInt, kSum, comm, NULL) == HCCL_E_PARA);
    EXPECT(HcclAllReduce(x, x, 1, HCCL_DATA_TYPE_RESERVED, kSum, comm, NULL) == HCCL_E_PARA);
    EXPECT(HcclAllReduce(x, x, 1, HCCL_DATA_TYPE_FP8E5M2, kSum, comm, NULL) == HCCL_E_NOT_SUPPORT);
    EXPECT(HcclAllReduce(x, x, 1, kInt, HCCL_REDUCE_RESERVED, comm, NULL) == HCCL_E_PARA);
    EXPECT(HcclBarrier(comm, x) == HCCL_E_RUNTIME);
    EXPECT(HcclBroadcast(x, 1, kInt, 2, comm, NULL) == HCCL_E_PARA);
    EXPECT(HcclSend(x, 1, kInt, 2, comm, NULL) == HCCL_E_PARA);
    EXPECT(HcclSend(x, 1, kInt, 0, comm, NULL) == HCCL_E_PARA);
    EXPECT(HcclAlltoAllV(x, NULL, NULL, kInt, x, NULL, NULL, kInt, comm, NULL) == HCCL_E_PTR);
    EXPECT(HcclGroupEnd() == HCCL_E_PARA);
    OK(HcclSend(x, 1, kInt, 1, comm, self->stream));
  } else {
    OK(HcclRecv(x, 1, kInt, 0, comm, self->stream));
  }
  OK(HcclAllReduce(x, x, 1, kInt, kSum, comm, self->stream));
  ExpectInts(self, x, (const int32_t[]){14}, 1);
  OK(HcclCommDestroy(comm));
  self->comm = NULL;
  EXPECT(HcclCommDestroy(comm) == HCCL_E_PARA);
}

static void ExpectOnlyLoopbackSockets(void) {
  int sockets = 0;
  for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; ++descriptor) {
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    if (getsockname(descriptor, (struct sockaddr*)&address, &size) != 0) continue;
    if (address.sin_family != AF_INET && address.sin_family != AF_INET6) continue;
    EXPECT(address.sin_family == AF_INET && address.sin_addr.s_addr == htonl(INADDR_LOOPBACK));
    ++sockets;
  }
  EXPECT(sockets > 0);
}

void TestLoopback(Rank* self) {
  if (self->rank == 0) ExpectOnlyLoopbackSockets();
  OK(HcclCommInitRootInfo(self->ranks, &self->root, self->rank, &self->comm));
  ExpectOnlyLoopbackSockets();
  Meet(self);
}

void TestWithoutGloo(void) {
  HcclConfigValue value = {1};
  OK(HcclSetConfig(HCCL_DETERMINISTIC, value));
  value.value = 0;
  OK(HcclGetConfig(HCCL_DETERMINISTIC, &value));
  EXPECT(value.value == 1 && HcclGetCommConfigCapability() == 0);
  HcclRootInfo root = {{0}};
  HcclComm comm = NULL;
  EXPECT(HcclGetRootInfo(&root) == HCCL_E_NOT_SUPPORT);
  EXPECT(HcclCommInitRootInfo(1, &root, 0, &comm) == HCCL_E_NOT_SUPPORT);
}
