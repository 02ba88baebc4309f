/* Runs a scenario in a process for each rank, and has the helpers that the scenarios share. */
#ifndef FOOTHILL_TESTS_HCCL_RANKS_H_
#define FOOTHILL_TESTS_HCCL_RANKS_H_

#include <stdbool.h>

#include "hccl/hccl.h"

#define EXPECT(condition) Expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { kMostRanks = 4 };

typedef struct {
  uint32_t rank;
  uint32_t ranks;
  HcclRootInfo root;
  HcclComm comm;
  aclrtStream stream;
} Rank;

typedef struct {
  const char* name;
  void (*run)(Rank*);
  uint32_t ranks;
  bool joins_by_itself; /* It gets the root info, but no communicator. */
  bool kills_rank_1;
} Scenario;

/* Returns whether every rank ended as the scenario intends. */
bool RunRanks(const Scenario* scenario);

void Expect(bool holds, const char* text, const char* file, int line);

/* The memory is freed when the rank ends. It is zero if `host` is null. */
void* OnDevice(const void* host, size_t bytes);
/* Waits for the rank's stream first. */
void ReadBack(const Rank* self, void* host, const void* device, size_t bytes);
void ExpectInts(const Rank* self, const void* device, const int32_t* expected, size_t count);
void Meet(const Rank* self);

void TestReductions(Rank* self);
void TestMovement(Rank* self);
void TestOrder(Rank* self);
void TestOneProcess(Rank* self);
void TestLoopback(Rank* self);
void TestBadArguments(Rank* self);
void TestWithoutGloo(void);
void TestKilledRank(Rank* self);
void TestKilledInTransfer(Rank* self);
void TestRankThatLeaves(Rank* self);
void TestSilentRank(Rank* self);
void TestDifferentCounts(Rank* self);
void TestShortBuffer(Rank* self);
void TestFailureOfAnotherCommunicator(Rank* self);
void TestMissingRank(Rank* self);
void TestSameRankTwice(Rank* self);

#endif /* FOOTHILL_TESTS_HCCL_RANKS_H_ */
