// The estimated time of all of one kernel's launches.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace foothill::watch {

using Json = nlohmann::ordered_json;

inline constexpr std::string_view kEstimateNotice =
    "an estimate from published figures for Atlas A2, not a measurement";

struct PipeTime {
  std::string core;  // "cube" or "vector"
  std::string pipe;
  double busy_us = 0;
  std::vector<double> activity{};  // over time, in the longest launch
};

struct Estimate {
  double us = 0;
  double running_us = 0;  // without the time that it takes to launch
  double gm_us = 0;       // the least that the chip's bandwidth allows
  double longest_us = 0;
  std::map<std::string, double> us_after;  // by the kind of advice that is taken
  std::vector<PipeTime> pipes;

  void Add(const Json& time);
  double Share(double part_us) const { return running_us == 0 ? 0 : part_us / running_us; }
  double Gain(const std::string& advice) const { return us / us_after.at(advice); }
  PipeTime Bound() const;
};

// This has three digits, and a unit that suits them.
std::string TimeText(double us);

std::string Picture(const Estimate& estimate, int64_t launches);

}  // namespace foothill::watch
