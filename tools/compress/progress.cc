#include "compress/progress.h"

#include <fmt/format.h>
#include <unistd.h>

namespace foothill::files {

std::string SizeText(uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  double scaled = static_cast<double>(bytes) / 1000;
  const char* prefix = "kMGTPE";
  for (; scaled >= 999.95; ++prefix) scaled /= 1000;
  return fmt::format("{:.1f} {}B", scaled, *prefix);
}

Progress::Progress(std::string verb, uint64_t total)
    : verb_(std::move(verb)), total_(total), is_shown_(isatty(STDERR_FILENO) != 0) {}

void Progress::Advance(uint64_t bytes) {
  done_ += bytes;
  if (!is_shown_ || Clock::now() - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = Clock::now();
  const std::string of = total_ < done_ || total_ == 0
                             ? ""
                             : fmt::format(" of {} ({}%)", SizeText(total_), 100 * done_ / total_);
  fmt::print(stderr, "\r{:<60}", fmt::format("{} {}{}", verb_, SizeText(done_), of));
  has_line_ = true;
}

void Progress::Clear() {
  if (has_line_) std::fprintf(stderr, "\r%60s\r", "");
  has_line_ = false;
}

}  // namespace foothill::files
