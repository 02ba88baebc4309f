#include "aicore/launch/interruptible.h"

#include <future>

#include "runtime/stream.h"

namespace foothill {
namespace {

constexpr std::chrono::milliseconds kPollInterval(50);
constexpr int kNoDevice = -1;

// The stream is kept, so that a call does not have to start a thread.
Stream& InterruptibleStream() {
  static constinit Stream* stream = nullptr;
  if (stream == nullptr) stream = Stream::Open(kNoDevice).get();
  return *stream;
}

}  // namespace

void RunInterruptibly(std::string_view kernel, std::function<void()> work,
                      const Interruption& interruption) {
  const auto job = std::make_shared<std::packaged_task<void()>>(std::move(work));
  std::future<void> outcome = job->get_future();
  Task task{.name = kernel, .work = [job] { (*job)(); }, .kernel = kernel};
  if (!interruption) {
    const std::shared_ptr<Stream> stream = Stream::Open(kNoDevice);
    stream->Submit(std::move(task));
    stream->Close(Stream::Pending::kRun);
    return outcome.get();
  }
  Stream& stream = InterruptibleStream();
  task.bytes = INT64_MAX;  // so that it never runs within Submit
  const uint64_t count = stream.Submit(std::move(task));
  try {
    while (!stream.WaitFor(count, std::chrono::steady_clock::now() + kPollInterval)) interruption();
  } catch (...) {
    stream.Abort();
    stream.WaitFor(count);
    stream.ForgetFailures(count);
    throw;
  }
  if (outcome.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    throw std::runtime_error("it was stopped before it had finished");
  outcome.get();
}

}  // namespace foothill
