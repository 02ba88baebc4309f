#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace foothill::files {

// As in "269.1 MB".
std::string SizeText(uint64_t bytes);

// One line on standard error, if that is a terminal.
class Progress {
 public:
  // A total of 0 is one that is not known.
  Progress(std::string verb, uint64_t total);
  ~Progress() { Clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void Advance(uint64_t bytes);

  // Before anything else is printed.
  void Clear();

  bool is_shown() const { return is_shown_; }
  double Seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  std::string verb_;
  uint64_t total_;
  uint64_t done_ = 0;
  bool is_shown_;
  bool has_line_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace foothill::files
