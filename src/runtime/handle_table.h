// The objects behind opaque handles.
//
// A handle is not an address. It is a number that names a table, a slot in it, and how often that
// slot has been used. No number is given out twice, so a dead handle, or one of another kind, is
// always recognised. The classes that hand-written aclnn code sees, such as aclTensor, have no
// data: their member functions look `this` up here.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"

namespace foothill {

inline constinit uintptr_t handle_table_count = 0;

// Each object stays at one address while it lives. Every member needs locks::handles.
template <class Handle, class Object>
class HandleSlots {
 public:
  // Tables are never destroyed, as programs release their handles from static destructors.
  static HandleSlots& Make(std::string_view kind, int null_status, int dead_status) {
    return *new HandleSlots(kind, null_status, dead_status);
  }

  // `fill` completes a default object. A handle that is not `callers` is the runtime's own to end.
  template <class Fill>
  Handle* Add(const Fill& fill, bool callers = true) {
    if (first_free_ == nullptr) AddSlot();
    Slot& slot = *first_free_;
    try {
      fill(slot.object.emplace());
      if (callers) host_events.Announce(HandleMade{slot.handle, kind_});
    } catch (...) {
      slot.object.reset();
      throw;
    }
    first_free_ = slot.next_free;
    return reinterpret_cast<Handle*>(slot.handle);  // NOLINT(performance-no-int-to-ptr)
  }

  // Returns null if the handle is null or dead.
  Object* Find(const Handle* handle) const {
    const size_t index = IndexOf(handle);
    if (index >= slots_.size()) return nullptr;
    Slot& slot = *slots_[index];
    return slot.handle == AddressOf(handle) && slot.object ? &*slot.object : nullptr;
  }

  // `name` is the argument's, for the error.
  Object& Get(const Handle* handle, std::string_view name) const {
    if (Object* found = Find(handle)) return *found;
    if (handle == nullptr) Fail(null_status_, "{} is null", name);
    Fail(dead_status_, "{} is not a live {}: it was destroyed or used up, or never created", name,
         kind_);
  }

  // The handle must be alive.
  void Remove(const Handle* handle) {
    Slot& slot = *slots_[IndexOf(handle)];
    host_events.Announce(HandleEnded{slot.handle});
    slot.object.reset();
    // A slot whose count of uses is full is left empty for good.
    if ((slot.handle >> kUseShift & kMostUses) == kMostUses) return;
    slot.handle += uintptr_t{1} << kUseShift;
    slot.next_free = std::exchange(first_free_, &slot);
  }

 private:
  // From the low bits: zeros, as in an aligned pointer; the index; the uses; the table; and ones,
  // which keep it far from small integers and from real addresses.
  static constexpr int kIndexShift = 4;
  static constexpr int kUseShift = 32;
  static constexpr int kTableShift = 54;
  static constexpr uintptr_t kMostIndex = (uintptr_t{1} << (kUseShift - kIndexShift)) - 1;
  static constexpr uintptr_t kMostUses = (uintptr_t{1} << (kTableShift - kUseShift)) - 1;
  static constexpr uintptr_t kOnes = uintptr_t{0xF} << 60;

  struct Slot {
    uintptr_t handle = 0;
    Slot* next_free = nullptr;
    std::optional<Object> object;
  };

  HandleSlots(std::string_view kind, int null_status, int dead_status)
      : kind_(kind), null_status_(null_status), dead_status_(dead_status) {}

  static size_t IndexOf(const Handle* handle) {
    return AddressOf(handle) >> kIndexShift & kMostIndex;
  }

  void AddSlot() {
    if (slots_.size() > kMostIndex) throw std::bad_alloc();
    first_free_ = slots_.emplace_back(std::make_unique<Slot>()).get();
    first_free_->handle = kOnes | number_ << kTableShift | (slots_.size() - 1) << kIndexShift;
  }

  const uintptr_t number_ = handle_table_count++;
  std::string_view kind_;
  int null_status_;
  int dead_status_;
  std::vector<std::unique_ptr<Slot>> slots_;
  Slot* first_free_ = nullptr;
};

// Handles of objects that others may go on holding once the handle is dead.
template <class Handle, class Object>
class HandleTable {
 public:
  static HandleTable& Make(std::string_view kind, int null_status, int dead_status) {
    return *new HandleTable(Slots::Make(kind, null_status, dead_status));
  }

  Handle* Add(std::shared_ptr<Object> object, bool callers = true) {
    const std::lock_guard lock(locks::handles);
    return slots_.Add([&](std::shared_ptr<Object>& slot) { slot = std::move(object); }, callers);
  }

  std::shared_ptr<Object> Get(const Handle* handle, std::string_view name) {
    const std::lock_guard lock(locks::handles);
    return slots_.Get(handle, name);
  }

  // Returns null if the handle is dead.
  std::shared_ptr<Object> Find(const Handle* handle) {
    const std::lock_guard lock(locks::handles);
    const std::shared_ptr<Object>* found = slots_.Find(handle);
    return found == nullptr ? nullptr : *found;
  }

  std::shared_ptr<Object> Remove(const Handle* handle, std::string_view name) {
    const std::lock_guard lock(locks::handles);
    std::shared_ptr<Object> object = std::move(slots_.Get(handle, name));
    slots_.Remove(handle);
    return object;
  }

  // Returns null if the handle is dead.
  std::shared_ptr<Object> RemoveIfAlive(const Handle* handle) {
    const std::lock_guard lock(locks::handles);
    std::shared_ptr<Object>* found = slots_.Find(handle);
    if (found == nullptr) return nullptr;
    std::shared_ptr<Object> object = std::move(*found);
    slots_.Remove(handle);
    return object;
  }

  // Points a live handle at a changed copy; whoever holds the old object keeps it as it was.
  template <class Change>
  void Update(const Handle* handle, std::string_view name, const Change& change) {
    const std::lock_guard lock(locks::handles);
    std::shared_ptr<Object>& slot = slots_.Get(handle, name);
    auto copy = std::make_shared<std::remove_const_t<Object>>(*slot);
    change(*copy);
    slot = std::move(copy);
  }

 private:
  using Slots = HandleSlots<Handle, std::shared_ptr<Object>>;

  explicit HandleTable(Slots& slots) : slots_(slots) {}

  Slots& slots_;
};

}  // namespace foothill
