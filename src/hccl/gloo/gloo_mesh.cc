// The mesh, on Gloo's TCP transport.
//
// Gloo does not wake a transfer that is half done when its peer dies. So the mesh keeps a receive
// open to each peer that is never answered, which Gloo does fail, and a ticker interrupts every
// wait to have it look at that receive.
#include <gloo/transport/context.h>
#include <gloo/transport/device.h>
#include <gloo/transport/pair.h>
#include <gloo/transport/tcp/device.h>
#include <gloo/transport/unbound_buffer.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "base/blocked_signals.h"
#include "base/error.h"
#include "hccl/gloo/ignored_sigpipe.h"
#include "hccl/hccl_types.h"
#include "hccl/mesh.h"

namespace foothill::hccl {
namespace {

using Buffer = gloo::transport::UnboundBuffer;
using std::chrono::milliseconds;

constexpr milliseconds kTick(100);
constexpr milliseconds kShortestWait(1);

[[noreturn]] void FailLost(int peer) {
  throw Error(HCCL_E_REMOTE,
              fmt::format("the connection to rank {} is lost; that rank has ended, has failed, or "
                          "has destroyed its communicator",
                          peer));
}

// Gloo's thread spins while a sender holds a connection's lock. If it preempts that sender, both
// lose a time slice. So it inherits SCHED_BATCH, with which a thread that wakes preempts no other.
std::shared_ptr<gloo::transport::Device> StartDevice(const std::string& ip) {
  const auto start = [&] {
    const sched_param priority{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &priority);
    gloo::transport::tcp::attr address;
    address.hostname = ip;
    return gloo::transport::tcp::CreateDevice(address);
  };
  return std::async(std::launch::async, start).get();
}

class GlooMesh : public Mesh {
 public:
  explicit GlooMesh(const MeshOptions& options) : sentinels_(options.ranks) {
    const IgnoredSigpipe ignored;
    const BlockedSignals blocked;
    context_ = StartDevice(options.ip)
                   ->createContext(static_cast<int>(options.rank), static_cast<int>(options.ranks));
    // Gloo waits five times this long for a connection.
    context_->setTimeout(milliseconds(options.connect_timeout) / 5);
    for (int peer = 0; peer < context_->size; ++peer) {
      if (peer == context_->rank) continue;
      context_->createPair(peer);
      peers_.push_back(peer);
    }
    ticker_ = std::thread([this] { Tick(); });
  }

  ~GlooMesh() override {
    std::unique_lock lock(mutex_);
    is_ending_ = true;
    lock.unlock();
    wake_ticker_.notify_one();
    ticker_.join();
  }

  std::vector<Endpoint> Endpoints() const override {
    static_assert(gloo::transport::Address::kMaxByteSize <= sizeof(Endpoint::bytes));
    std::vector<Endpoint> ends(context_->size);
    for (const int peer : peers_) {
      const std::vector<char> bytes = context_->getPair(peer)->address().bytes();
      ends[peer].size = bytes.size();
      std::ranges::copy(bytes, ends[peer].bytes.begin());
    }
    return ends;
  }

  void Connect(std::span<const Endpoint> remote_ends) override {
    const IgnoredSigpipe ignored;
    for (const int peer : peers_) {
      const Endpoint& end = remote_ends[peer];
      const char* bytes = end.bytes.data();
      try {
        context_->getPair(peer)->connect(
            std::vector(bytes, bytes + std::min<size_t>(end.size, end.bytes.size())));
        sentinels_[peer] = context_->createUnboundBuffer(nullptr, 0);
        sentinels_[peer]->recv(peer, kReservedTag);
      } catch (const std::exception& error) {
        throw Error(HCCL_E_TCP_CONNECT,
                    fmt::format("rank {} cannot be reached: {}", peer, error.what()));
      }
    }
  }

  std::unique_ptr<Transfer> Send(uint32_t peer, uint64_t tag,
                                 std::span<const std::byte> data) override {
    return Start(true, static_cast<int>(peer), tag,
                 {const_cast<std::byte*>(data.data()), data.size()});
  }

  std::unique_ptr<Transfer> Receive(uint32_t peer, uint64_t tag,
                                    std::span<std::byte> room) override {
    return Start(false, static_cast<int>(peer), tag, room);
  }

  void Break() override {
    const std::lock_guard lock(mutex_);
    is_broken_ = true;
    for (const int peer : peers_) context_->getPair(peer)->close();
  }

 private:
  class GlooTransfer : public Transfer {
   public:
    GlooTransfer(GlooMesh& mesh, bool sends, int peer, std::unique_ptr<Buffer> buffer)
        : mesh_(mesh), sends_(sends), peer_(peer), buffer_(std::move(buffer)) {
      const std::lock_guard lock(mesh_.mutex_);
      mesh_.transfers_.insert(this);
    }

    ~GlooTransfer() override {
      const std::lock_guard lock(mesh_.mutex_);
      mesh_.transfers_.erase(this);
    }

    void Wait(Deadline deadline) override {
      const auto time_left = [&] {
        return std::max(kShortestWait,
                        std::chrono::ceil<milliseconds>(deadline - Deadline::clock::now()));
      };
      try {
        // A peer may leave as soon as its part is done, so the transfer gets one more look.
        for (milliseconds limit = time_left(); !WaitOrBeInterrupted(limit);)
          limit = mesh_.HasLost(peer_) ? kShortestWait : time_left();
      } catch (const std::exception&) {
        if (Deadline::clock::now() < deadline) FailLost(peer_);
        throw Error(HCCL_E_TIMEOUT,
                    fmt::format("rank {} did not take part within HCCL_EXEC_TIMEOUT", peer_));
      }
    }

    void Interrupt() { sends_ ? buffer_->abortWaitSend() : buffer_->abortWaitRecv(); }

   private:
    bool WaitOrBeInterrupted(milliseconds limit) {
      return sends_ ? buffer_->waitSend(limit) : buffer_->waitRecv(limit);
    }

    GlooMesh& mesh_;
    const bool sends_;
    const int peer_;
    const std::unique_ptr<Buffer> buffer_;
  };

  std::unique_ptr<Transfer> Start(bool sends, int peer, uint64_t tag, std::span<std::byte> bytes) {
    const IgnoredSigpipe ignored;
    std::unique_ptr<Buffer> buffer = context_->createUnboundBuffer(bytes.data(), bytes.size());
    try {
      sends ? buffer->send(peer, tag) : buffer->recv(peer, tag);
    } catch (const std::exception&) {
      FailLost(peer);
    }
    return std::make_unique<GlooTransfer>(*this, sends, peer, std::move(buffer));
  }

  bool HasLost(int peer) {
    const std::lock_guard lock(mutex_);
    if (is_broken_) return true;
    try {
      // A wait that was aborted beforehand returns at once, or throws the connection's failure.
      sentinels_[peer]->abortWaitRecv();
      sentinels_[peer]->waitRecv();
      return false;
    } catch (const std::exception&) {
      return true;
    }
  }

  void Tick() {
    std::unique_lock lock(mutex_);
    while (!wake_ticker_.wait_for(lock, kTick, [&] { return is_ending_; })) {
      for (GlooTransfer* transfer : transfers_) transfer->Interrupt();
    }
  }

  std::shared_ptr<gloo::transport::Context> context_;
  std::vector<int> peers_;
  std::vector<std::unique_ptr<Buffer>> sentinels_;  // by rank

  std::mutex mutex_;
  std::set<GlooTransfer*> transfers_;
  bool is_broken_ = false;
  bool is_ending_ = false;
  std::condition_variable wake_ticker_;
  std::thread ticker_;
};

std::unique_ptr<Mesh> Open(const MeshOptions& options) {
  return std::make_unique<GlooMesh>(options);
}

}  // namespace

extern "C" ACL_FUNC_VISIBILITY const OpenMesh foothill_hccl_open_mesh = Open;

}  // namespace foothill::hccl
