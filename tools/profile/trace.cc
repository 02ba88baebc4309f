#include "profile/trace.h"

#include <fmt/format.h>

#include <cmath>

#include "base/report.h"

namespace foothill::watch {

void Trace::Append(const Json& event) {
  events_ +=
      (events_.empty() ? "" : ",\n") + event.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Perfetto puts a number after each name, so the names end in a word for that number.
Json Trace::TrackOf(const std::string& core, const std::string& pipe) {
  const auto [process, is_new_core] = cores_.try_emplace(core, cores_.size() + 1);
  const size_t pid = process->second;
  if (is_new_core)
    Append({{"ph", "M"},
            {"name", "process_name"},
            {"pid", pid},
            {"args", {{"name", core + ", track"}}}});
  // A viewer takes a thread with its process's number for the main one, so the numbers are kept
  // apart.
  constexpr size_t kFirstThread = 1000;
  const auto [thread, is_new_pipe] = pipes_.try_emplace({pid, pipe}, kFirstThread + pipes_.size());
  if (is_new_pipe)
    Append({{"ph", "M"},
            {"name", "thread_name"},
            {"pid", pid},
            {"tid", thread->second},
            {"args", {{"name", pipe + ", track"}}}});
  return {{"ph", "X"}, {"pid", pid}, {"tid", thread->second}};
}

// A viewer counts in whole nanoseconds, and drops a slice that overlaps the one before it.
void Trace::AddSlice(const Json& track, const std::string& name, double begin_us, double end_us,
                     const Json& arguments) {
  const double begin_ns = std::round(1e3 * (launched_us_ + begin_us));
  const double end_ns = std::round(1e3 * (launched_us_ + end_us));
  Json event = track;
  event.update({{"name", name},
                {"ts", begin_ns / 1e3},
                {"dur", (end_ns - begin_ns) / 1e3},
                {"args", arguments}});
  Append(event);
  ++slices_;
}

void Trace::Add(const Json& launch) {
  const Json& time = launch.at("time");
  const double start_us = time.at("launch_us");
  const Json note = {{"note", kEstimateNotice}};
  AddSlice(TrackOf("chip (estimated times)", "kernels"), launch.at("kernel"), 0, time.at("us"),
           note);
  AddSlice(TrackOf("chip (estimated times)", "GM"), "the least time for all cores' traffic",
           start_us, start_us + time.at("gm_us").get<double>(), note);
  is_cut_ = is_cut_ || slices_ >= kMostSlices;
  for (const Json& core : time.at("trace")) {
    if (slices_ >= kMostSlices) break;
    is_cut_ = is_cut_ || core.at("is_cut");
    for (const Json& slice : core.at("slices")) {
      const Location where(slice.at(1), slice.at(2));
      const auto [source, is_new] = sources_.try_emplace({where.file, where.line});
      if (is_new) source->second = SourceLine(where);
      AddSlice(TrackOf(core.at("name"), slice.at(3)),
               fmt::format("{} (line {})", slice.at(0).get<std::string>(), where.line),
               start_us + slice.at(4).get<double>(), start_us + slice.at(5).get<double>(),
               {{"file", where.file}, {"line", where.line}, {"source", source->second}});
    }
  }
  launched_us_ += time.at("us").get<double>();
}

std::string Trace::Text() const {
  return fmt::format(R"({{"displayTimeUnit":"ns","otherData":{{"note":"{}"}},"traceEvents":[{}]}})"
                     "\n",
                     kEstimateNotice, events_);
}

}  // namespace foothill::watch
