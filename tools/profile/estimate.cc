#include "profile/estimate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace foothill::watch {
namespace {

std::string Strip(const std::vector<double>& activity) {
  constexpr std::string_view kShades[] = {"·", "░", "▒", "▓", "█"};
  std::string strip;
  // A sliver of work still shows, but an error of rounding does not.
  for (const double share : activity)
    strip += kShades[std::clamp(static_cast<int>(std::ceil(4 * share - 0.01)), 0, 4)];
  return strip;
}

std::string_view Remark(const Estimate& estimate) {
  if (estimate.running_us < estimate.us - estimate.running_us)
    return "; launching takes longer than the work";
  if (estimate.Share(estimate.gm_us) > 0.85) return ", which waits for the chip's bandwidth to GM";
  return estimate.Share(estimate.Bound().busy_us) < 0.6
             ? ", though the pipes mostly wait for one another"
             : "";
}

}  // namespace

void Estimate::Add(const Json& time) {
  const double launch_us = time.at("us");
  us += launch_us;
  running_us += launch_us - time.at("launch_us").get<double>();
  gm_us += time.at("gm_us").get<double>();
  for (const auto& [advice, after] : time.at("us_after").items())
    us_after[advice] += after.get<double>();
  for (const Json& each : time.at("pipes")) {
    const PipeTime fresh{each.at("core"), each.at("pipe")};
    auto pipe = std::ranges::find_if(pipes, [&](const PipeTime& old) {
      return old.core == fresh.core && old.pipe == fresh.pipe;
    });
    if (pipe == pipes.end()) pipe = pipes.insert(pipe, fresh);
    pipe->busy_us += each.at("busy_us").get<double>();
    if (launch_us > longest_us || pipe->activity.empty())
      each.at("activity").get_to(pipe->activity);
  }
  longest_us = std::max(longest_us, launch_us);
}

PipeTime Estimate::Bound() const {
  return pipes.empty() ? PipeTime{"vector", "S"} : std::ranges::max(pipes, {}, &PipeTime::busy_us);
}

std::string TimeText(double us) {
  if (us >= 999'500) return fmt::format("{:.2f} s", us / 1e6);
  return us >= 999.5 ? fmt::format("{:.3g} ms", us / 1e3)
                     : fmt::format("{:.3g} us", us < 0.001 ? 0 : us);
}

std::string Picture(const Estimate& estimate, int64_t launches) {
  const bool has_cube = std::ranges::count(estimate.pipes, "cube", &PipeTime::core) > 0;
  const auto name_of = [&](const PipeTime& pipe) {
    return Printable(has_cube ? pipe.core + " " + pipe.pipe : pipe.pipe);
  };
  std::string text = fmt::format("  Time: about {}{}, bound by {}{}\n    ({})\n",
                                 TimeText(estimate.us / static_cast<double>(launches)),
                                 launches > 1 ? " a launch" : "", name_of(estimate.Bound()),
                                 Remark(estimate), kEstimateNotice);
  text += fmt::format("  {:<14}{:>5}  {}\n", "Pipes", "busy",
                      "the slowest core over time, as if it alone used GM");
  for (const PipeTime& pipe : estimate.pipes)
    text += fmt::format("    {:<12}{:>4.0f}%  {}\n", name_of(pipe),
                        100 * estimate.Share(pipe.busy_us), Strip(pipe.activity));
  return text + fmt::format("    {:<12}{:>4.0f}%  of the chip's bandwidth\n", "GM",
                            100 * estimate.Share(estimate.gm_us));
}

}  // namespace foothill::watch
