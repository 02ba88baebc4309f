// Stands in for libFuzzer in the ordinary test run: seeded mutations of each file in a folder.
// usage: PROGRAM FOLDER [ROUNDS]
#include <cstdio>
#include <cstdlib>
#include <random>

#include "support/stream_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

#ifdef __SANITIZE_ADDRESS__
// There each of an archive's buffers is mapped and poisoned anew, which makes a round slow.
constexpr int kRounds = 200;
#else
constexpr int kRounds = 1500;
#endif

std::vector<uint8_t> Mutated(std::vector<uint8_t> bytes, std::mt19937& random) {
  for (auto changes = 1 + random() % 3; changes > 0; --changes) {
    // Half fall on the front, where the headers are.
    uint8_t& byte =
        bytes[random() % (random() % 2 == 0 ? bytes.size() : std::min<size_t>(bytes.size(), 1700))];
    byte = static_cast<uint8_t>(random() % 2 == 0 ? byte ^ 1U << random() % 8 : random());
  }
  const size_t size = random() % 16 == 0 ? random() % bytes.size() : bytes.size();
  return {bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(size)};
}

}  // namespace

int main(int argc, char** argv) {
  const int rounds = argc == 3 ? std::atoi(argv[2]) : kRounds;
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argc >= 2 ? argv[1] : "")) {
    const std::vector<uint8_t> seed = foothill::test::ReadFile(entry.path());
    std::mt19937 random(1);
    for (int round = 0; round < rounds; ++round) {
      const std::vector<uint8_t> input = round == 0 ? seed : Mutated(seed, random);
      LLVMFuzzerTestOneInput(input.data(), input.size());
    }
    ++files;
  }
  std::printf("%d mutations of each of %d files\n", rounds, files);
  return files > 0 ? 0 : 1;
}
