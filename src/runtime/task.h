#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "base/tensor_view.h"

namespace foothill {

// A device that runs work by itself, such as a GPU, derives its queue from this.
class DeviceQueue {};

struct Touch {
  TensorView view;
  bool writes = false;
};

struct Task {
  std::string_view name;         // a literal, for the message if it fails
  std::function<void()> work;    // owns all that it needs, except what it borrows
  int64_t bytes = 0;             // roughly what it touches: small tasks skip the worker thread
  bool borrows = false;          // memory that is not ACL's, and so cannot be kept alive
  std::vector<Touch> touches{};  // listed only while someone hears TaskQueued
  bool is_users_kernel = false;  // its touches are only the allocations that it was given
  std::function<void(DeviceQueue&)> on_device{};  // in place of `work`, on such a device
  // The name of the user's kernel that the task runs, if any. Such a task may never end.
  std::string_view kernel{};
  bool is_callback = false;  // It has a `kernel` only because it too may never end.
};

}  // namespace foothill
