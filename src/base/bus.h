// Events from a part that knows no listener. A listener hears those that it has an `On` for.
#pragma once

#include <tuple>
#include <vector>

namespace foothill {

template <class... Event>
class Bus {
 public:
  // The listener must outlive the bus's use.
  template <class Listener>
  void Subscribe(Listener& listener) {
    (SubscribeTo<Event>(listener), ...);
  }

  template <class One>
  bool IsHeard() const {
    return !std::get<Ears<One>>(ears_).empty();
  }

  template <class One>
  void Announce(const One& event) const {
    for (const Ear<One>& ear : std::get<Ears<One>>(ears_)) ear.hear(ear.listener, event);
  }

 private:
  template <class One>
  struct Ear {
    void* listener;
    void (*hear)(void* listener, const One& event);
  };
  template <class One>
  using Ears = std::vector<Ear<One>>;

  template <class One, class Listener>
  void SubscribeTo(Listener& listener) {
    if constexpr (requires(const One& event) { listener.On(event); }) {
      std::get<Ears<One>>(ears_).push_back({&listener, [](void* self, const One& event) {
                                              static_cast<Listener*>(self)->On(event);
                                            }});
    }
  }

  std::tuple<Ears<Event>...> ears_;
};

}  // namespace foothill
