#include "aicore/observers/unwritten_output.h"

#include "base/bytes.h"

namespace foothill::checks {

UnwrittenOutput::UnwrittenOutput(const aicore::Kernel& kernel) : kernel_(kernel) {
  for (const aicore::KernelOutput& place : kernel.outputs) {
    outputs_.push_back({place, {place.bytes.begin(), place.bytes.end()}});
    outputs_.back().unwritten.Assign({0, std::ssize(place.bytes)}, true);
  }
}

void UnwrittenOutput::On(const aicore::GmAccessed& access) {
  if (access.how == aicore::GmAccessed::How::kRead) return;
  for (Output& output : outputs_) {
    const auto offset =
        static_cast<int64_t>(AddressOf(access.address) - AddressOf(output.place.bytes.data()));
    if (offset + access.bytes <= 0 || offset >= std::ssize(output.before)) continue;
    const std::lock_guard lock(mutex_);
    // A kernel that adds to an output counts on the caller to have set all of it.
    access.how == aicore::GmAccessed::How::kAtomic
        ? output.unwritten.Clear()
        : output.unwritten.Erase({offset, offset + access.bytes});
  }
}

void UnwrittenOutput::Finish(aicore::Findings& findings) const {
  if (std::ranges::count(findings.Sorted(), Severity::kError, &Finding::severity) > 0) return;
  for (const Output& output : outputs_) {
    std::optional<ByteRange> first;
    int64_t bytes = 0;
    bool is_unchanged = true;
    output.unwritten.ForEach({0, std::ssize(output.before)}, [&](ByteRange gap, bool /*value*/) {
      first = first.value_or(gap);
      bytes += gap.end - gap.begin;
      is_unchanged = is_unchanged &&
                     std::equal(output.before.begin() + gap.begin, output.before.begin() + gap.end,
                                output.place.bytes.begin() + gap.begin);
    });
    if (!first || !is_unchanged) continue;
    findings.Add(
        {.kind = Kind::kUnwrittenOutput,
         .severity = Severity::kWarning,
         .where = kernel_.launched,
         .message = fmt::format(
             "the kernel never writes {} of the {} bytes of output {}; the first are {} to {}",
             bytes, output.before.size(), output.place.number, first->begin, first->end),
         .kernel = kernel_.name},
        {0, static_cast<int64_t>(output.place.number)});
  }
}

}  // namespace foothill::checks
