// The threads that operators share their work with.
#include "simd/team.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

#include "support/calls.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

bool CoversEachItemOnce(int64_t count, int64_t grain) {
  std::vector<int> visits(count);
  ShareOut(count, grain, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i)
      visits[i] += end - begin >= std::min(grain, count) ? 1 : 2;
  });
  return std::ranges::count(visits, 1) == count;
}

// The two ranges end only if they run at the same time.
void MeetAnotherThread() {
  std::atomic<int> arrived = 0;
  ShareOut(2, 1, [&](int64_t /*begin*/, int64_t /*end*/) {
    for (++arrived; arrived != 2;) std::this_thread::yield();
  });
}

int BusyTeamThreads() {
  int busy = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string stat;
    std::getline(std::ifstream(task.path() / "stat"), stat);
    busy += stat.find("(foothill-team) R") != std::string::npos ? 1 : 0;
  }
  return busy;
}

TEST(Team, CoversEachItemOnce) {
  const WithSettings settings({.threads = 4});
  for (int64_t round = 0; round < 3000; ++round)
    ASSERT_TRUE(CoversEachItemOnce(round % 97, 1 + round % 5));
}

TEST(Team, TheEarliestFailureReachesTheCaller) {
  const WithSettings settings({.threads = 3});
  const auto fail_from_40 = [](int64_t begin, int64_t end) {
    if (end > 40) Fail(static_cast<int>(std::max<int64_t>(begin, 40)), "failed");
  };
  for (int round = 0; round < 100; ++round) {
    try {
      ShareOut(100, 1, fail_from_40);
      FAIL() << "nothing was thrown";
    } catch (const Error& error) {
      ASSERT_EQ(error.status(), 40);
    }
  }
}

TEST(Team, ItsThreadsFallAsleepAndWakeAgain) {
  const WithSettings settings({.threads = 2});
  if (CurrentSettings().threads == 1) GTEST_SKIP() << "ThreadSanitizer's build has one thread";
  for (int round = 0; round < 3; ++round) {
    MeetAnotherThread();
    while (BusyTeamThreads() != 0) std::this_thread::yield();
  }
  EXPECT_TRUE(CoversEachItemOnce(10, 1));
}

TEST(ForkTeam, AChildCanShareOutWork) {
  const WithSettings settings({.threads = 2});
  MeetAnotherThread();
  const pid_t child = fork();
  if (child == 0) _exit(CoversEachItemOnce(100, 1) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace foothill::test
