#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "base/bytes.h"
#include "base/error.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"

namespace foothill {

// Guarded by locks::handles. It starts far from small integers and from real addresses.
inline uintptr_t last_handle = uintptr_t{0xF007} << 48;

// The objects behind one kind of opaque handle. A handle is a number that is never used again,
// not an address, so a dead one, or one of another kind, is always recognised.
template <class Handle, class Object>
class HandleTable {
 public:
  // Tables are never destroyed, as programs release their handles from static destructors.
  static HandleTable& Make(std::string_view kind, int null_status, int dead_status) {
    return *new HandleTable(kind, null_status, dead_status);
  }

  // A handle that is not `callers` is the runtime's own to end.
  Handle* Add(std::shared_ptr<Object> object, bool callers = true) {
    const std::lock_guard lock(locks::handles);
    last_handle += alignof(std::max_align_t);
    objects_.emplace(last_handle, std::move(object));
    if (callers) host_events.Announce(HandleMade{last_handle, kind_});
    return reinterpret_cast<Handle*>(last_handle);  // NOLINT(performance-no-int-to-ptr)
  }

  // `name` is the argument's, for the error.
  std::shared_ptr<Object> Get(const Handle* handle, std::string_view name) {
    const std::lock_guard lock(locks::handles);
    return Find(handle, name)->second;
  }

  std::shared_ptr<Object> Remove(const Handle* handle, std::string_view name) {
    const std::lock_guard lock(locks::handles);
    host_events.Announce(HandleEnded{Find(handle, name)->first});
    return std::move(objects_.extract(AddressOf(handle)).mapped());
  }

  // Null if the handle is dead.
  std::shared_ptr<Object> RemoveIfAlive(const Handle* handle) {
    const std::lock_guard lock(locks::handles);
    auto node = objects_.extract(AddressOf(handle));
    if (node) host_events.Announce(HandleEnded{node.key()});
    return node ? std::move(node.mapped()) : nullptr;
  }

  // Points a live handle at a changed copy; whoever holds the old object keeps it as it was.
  template <class Change>
  void Update(const Handle* handle, std::string_view name, const Change& change) {
    const std::lock_guard lock(locks::handles);
    std::shared_ptr<Object>& slot = Find(handle, name)->second;
    auto copy = std::make_shared<std::remove_const_t<Object>>(*slot);
    change(*copy);
    slot = std::move(copy);
  }

 private:
  HandleTable(std::string_view kind, int null_status, int dead_status)
      : kind_(kind), null_status_(null_status), dead_status_(dead_status) {}

  auto Find(const Handle* handle, std::string_view name) {
    if (handle == nullptr) Fail(null_status_, "{} is null", name);
    const auto found = objects_.find(AddressOf(handle));
    if (found == objects_.end()) {
      Fail(dead_status_, "{} is not a live {}: it was destroyed or used up, or never created", name,
           kind_);
    }
    return found;
  }

  std::string_view kind_;
  int null_status_;
  int dead_status_;
  std::unordered_map<uintptr_t, std::shared_ptr<Object>> objects_;
};

}  // namespace foothill
