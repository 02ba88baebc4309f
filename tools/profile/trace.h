// A trace in the JSON format that Perfetto and chrome://tracing read.
#pragma once

#include "profile/estimate.h"

namespace foothill::watch {

// Each core is a process, and each of its pipes a thread. The launches follow one another.
class Trace {
 public:
  static constexpr int64_t kMostSlices = 1'000'000;

  void Add(const Json& launch);
  std::string Text() const;
  bool is_cut() const { return is_cut_; }

 private:
  void Append(const Json& event);
  Json TrackOf(const std::string& core, const std::string& pipe);
  void AddSlice(const Json& track, const std::string& name, double begin_us, double end_us,
                const Json& arguments);

  std::string events_;
  std::map<std::string, size_t> cores_;
  std::map<std::pair<size_t, std::string>, size_t> pipes_;
  std::map<std::pair<std::string, int>, std::string> sources_;
  double launched_us_ = 0;
  int64_t slices_ = 0;
  bool is_cut_ = false;
};

}  // namespace foothill::watch
