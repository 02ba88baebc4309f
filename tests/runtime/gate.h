#pragma once

#include <future>

#include "runtime/stream_api.h"
#include "support/calls.h"

namespace foothill::test {

class OwnStream {
 public:
  OwnStream() { EXPECT_OK(aclrtCreateStream(&handle_)); }
  ~OwnStream() { EXPECT_OK(aclrtDestroyStream(handle_)); }
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;

  aclrtStream get() const { return handle_; }

 private:
  aclrtStream handle_ = nullptr;
};

// Holds a stream up until it is opened, so that tests of queued work need no timing.
class Gate {
 public:
  explicit Gate(aclrtStream stream) {
    auto entered = std::make_shared<std::promise<void>>();
    auto work = [entered, opened = opened_->get_future().share()] {
      entered->set_value();
      opened.wait();
    };
    StreamOf(stream)->Submit({"gate", work, INT64_MAX});
    entered->get_future().wait();
  }

  void Open() { opened_.reset(); }

 private:
  std::unique_ptr<std::promise<void>> opened_ = std::make_unique<std::promise<void>>();
};

// HardShrink at 0.5, whose result is plain to see.
inline int LaunchShrink(const void* self, const void* out, int64_t count, aclrtStream stream) {
  return Launch(kHardShrink,
                {MakeTensor(self, ACL_FLOAT, {count}).get(), MakeScalar(0.5F, ACL_FLOAT).get(),
                 MakeTensor(out, ACL_FLOAT, {count}).get()},
                stream);
}

inline Bytes Repeated(float first, float second, int64_t count) {
  std::vector<float> values(static_cast<size_t>(count), first);
  for (size_t i = 1; i < values.size(); i += 2) values[i] = second;
  return ElementsOf(ACL_FLOAT, values);
}
inline Bytes ShrinkInput(int64_t count) { return Repeated(0.25F, 2, count); }
inline Bytes ShrinkOutput(int64_t count) { return Repeated(0, 2, count); }

}  // namespace foothill::test
