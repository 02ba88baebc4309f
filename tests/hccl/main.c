/* usage: hccl_test SCENARIO */
#include <stdio.h>
#include <string.h>

#include "ranks.h"

static void DoNothing(Rank* self) { (void)self; }

static const Scenario kScenarios[] = {
    {.name = "join-and-leave", .run = DoNothing, .ranks = 4},
    {.name = "reductions", .run = TestReductions, .ranks = 3},
    {.name = "reductions-alone", .run = TestReductions, .ranks = 1},
    {.name = "movement", .run = TestMovement, .ranks = 3},
    {.name = "order", .run = TestOrder, .ranks = 2},
    {.name = "one-process", .run = TestOneProcess, .ranks = 1},
    {.name = "loopback", .run = TestLoopback, .ranks = 2, .joins_by_itself = true},
    {.name = "bad-arguments", .run = TestBadArguments, .ranks = 2},
    {.name = "killed", .run = TestKilledRank, .ranks = 4, .kills_rank_1 = true},
    {.name = "killed-in-transfer", .run = TestKilledInTransfer, .ranks = 3, .kills_rank_1 = true},
    {.name = "leaves", .run = TestRankThatLeaves, .ranks = 3},
    {.name = "silent", .run = TestSilentRank, .ranks = 2, .joins_by_itself = true},
    {.name = "different-counts", .run = TestDifferentCounts, .ranks = 2},
    {.name = "short-buffer", .run = TestShortBuffer, .ranks = 2},
    {.name = "beside-a-failure", .run = TestFailureOfAnotherCommunicator, .ranks = 1},
    {.name = "missing", .run = TestMissingRank, .ranks = 1, .joins_by_itself = true},
    {.name = "same-rank", .run = TestSameRankTwice, .ranks = 2, .joins_by_itself = true},
};

int main(int argc, char** argv) {
  const char* name = argc == 2 ? argv[1] : "";
  if (strcmp(name, "without-gloo") == 0) {
    TestWithoutGloo();
    return 0;
  }
  for (size_t i = 0; i < COUNT_OF(kScenarios); ++i) {
    if (strcmp(name, kScenarios[i].name) == 0) return RunRanks(&kScenarios[i]) ? 0 : 1;
  }
  fprintf(stderr, "there is no scenario \"%s\"\n", name);
  return 2;
}
