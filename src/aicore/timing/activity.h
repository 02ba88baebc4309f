#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace foothill::timing {

// When a pipe was busy, in a fixed number of spans, which grow as time goes on.
class Activity {
 public:
  void Add(double begin, double end) {
    busy_ += end - begin;
    while (end >= width_ * kSpans) Coarsen();
    for (auto span = static_cast<size_t>(begin / width_); begin < end; ++span) {
      const double stop = std::min(end, width_ * static_cast<double>(span + 1));
      spans_[span] += stop - begin;
      begin = stop;
    }
  }

  double busy() const { return busy_; }

  // Gives the busy share of each of so many equal parts of the time from 0 to `end`.
  std::vector<double> Shares(double end, size_t parts) const {
    std::vector<double> shares(parts);
    const double part_width = end / static_cast<double>(parts);
    for (size_t part = 0; part < parts && end > 0; ++part) {
      const double begin = part_width * static_cast<double>(part);
      shares[part] = (BusyBefore(begin + part_width) - BusyBefore(begin)) / part_width;
    }
    return shares;
  }

 private:
  static constexpr size_t kSpans = 512;

  void Coarsen() {
    for (size_t i = 0; i < kSpans; ++i)
      spans_[i] = 2 * i < kSpans ? spans_[2 * i] + spans_[2 * i + 1] : 0;
    width_ *= 2;
  }

  double BusyBefore(double time) const {
    double busy = 0;
    for (size_t i = 0; i < kSpans; ++i)
      busy += spans_[i] * std::clamp(time / width_ - static_cast<double>(i), 0.0, 1.0);
    return busy;
  }

  std::array<double, kSpans> spans_{};
  double width_ = 1;
  double busy_ = 0;
};

}  // namespace foothill::timing
