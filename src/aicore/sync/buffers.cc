// TPipe, TBuf and TQue.
#include <algorithm>

#include "aicore/core.h"

namespace foothill::isa {
namespace {

using aicore::Buffer;
using aicore::Core;
using aicore::Fault;
using State = Buffer::State;

// Every library function needs at least a repeat; how much more is not known.
constexpr int64_t kLeastScratch = aicore::kRepeatBytes;

// A queue is two flags for each buffer: one says that it is filled, and one that it is free again.
// The negative tokens keep them apart from a kernel's own flags.
int64_t FilledToken(int32_t buffer) { return int64_t{-2} * buffer; }
int64_t FreedToken(int32_t buffer) { return FilledToken(buffer) + 1; }

// For each Route, this has the pipe that fills a buffer and the pipe that uses it.
constexpr std::pair<Pipe, Pipe> kEnds[] = {{Pipe::kMte2, Pipe::kVector},
                                           {Pipe::kVector, Pipe::kMte3},
                                           {Pipe::kMte2, Pipe::kMte3},
                                           {Pipe::kVector, Pipe::kVector},
                                           {Pipe::kAll, Pipe::kAll}};

Pipe Producer(const aicore::Queue& queue) {
  return kEnds[static_cast<size_t>(queue.shape.route)].first;
}
Pipe Consumer(const aicore::Queue& queue) {
  return kEnds[static_cast<size_t>(queue.shape.route)].second;
}

void Change(Core& core, int32_t id, State state) {
  Buffer& buffer = core.ub().BufferAt(id);
  if (buffer.queue == 0) return;  // Only a waiver lets a TBuf's tensor get here.
  buffer.state = state;
  buffer.changed = core.call().site;
  const Route route = core.ub().QueueAt(buffer.queue).shape.route;
  if (state != State::kHeld && route != Route::kIn && route != Route::kOut)
    core.events().Announce(aicore::UbHandedOver{buffer.range});
}

Note LastChange(const Buffer& buffer, std::string text) {
  return {aicore::LocationOf(buffer.changed), std::move(text)};
}

void RequireHeld(Core& core, int32_t queue, const Local& tensor) {
  core.ub().QueueAt(queue);
  if (tensor.buffer == 0) aicore::Stop(Kind::kQueue, "was given a tensor that has no buffer");
  const Buffer& buffer = core.ub().BufferAt(tensor.buffer);
  if (buffer.queue == queue && buffer.state == State::kHeld) return;
  if (core.Waives(Kind::kQueue)) return;
  if (buffer.queue != queue) {
    throw Fault{Kind::kQueue, "was given a tensor that is not this queue's",
                Note{aicore::LocationOf(buffer.made), "its buffer was made here"}};
  }
  if (buffer.state == State::kFree) {
    throw Fault{Kind::kQueue, "was given a tensor that is already free",
                LastChange(buffer, "it was freed here")};
  }
  throw Fault{Kind::kQueue, "was given a tensor that is still in the queue",
              LastChange(buffer, "it went in here, and no DeQue took it out")};
}

// If none is free and that is waived, the buffer whose turn it is gets used twice.
int32_t TakeFreeBuffer(Core& core, aicore::Queue& from) {
  for (size_t tries = from.buffers.size(); tries > 0; --tries) {
    const int32_t id = from.buffers[from.next++ % from.buffers.size()];
    if (core.ub().BufferAt(id).state == State::kFree) return id;
  }
  const int32_t id = from.buffers[from.next++ % from.buffers.size()];
  core.Raise({Kind::kQueue,
              fmt::format("finds no free buffer; the queue has {}", from.buffers.size()),
              LastChange(core.ub().BufferAt(id), "one was last handled here, and never freed"),
              "call FreeTensor after each tensor's last use, or give InitBuffer more buffers"});
  return id;
}

}  // namespace

int32_t MakePool(const Call& call, const void* owner, int32_t parent, int64_t bytes,
                 int32_t share) {
  return Core::Execute(call, Pipe::kScalar,
                       [&](Core& core) { return core.ub().MakePool(owner, parent, bytes, share); });
}

void ResetPool(const Call& call, int32_t pool) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    core.ub().ResetPool(pool);
    core.events().Announce(aicore::PipesDrained{});
  });
}

Span MakeBuffer(const Call& call, int32_t pool, int64_t bytes) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    return core.ub().SpanOf(core.ub().MakeBuffer(pool, bytes, call.site));
  });
}

Span PlaceBuffer(const Call& call, int64_t address, int64_t count, Element element) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::RequireWithin("the count", count, 0, aicore::kMostElements);
    const int64_t bytes = count * element.bytes;
    return Span{core.ub().SpanOf(core.ub().PlaceBuffer(address, bytes, call.site)).local, bytes};
  });
}

int32_t MakeQueue(const Call& call, const void* owner, int32_t pool, const QueueShape& shape) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    return core.ub().MakeQueue(owner, pool, shape, call.site);
  });
}

Span AllocTensor(const Call& call, int32_t queue) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::Queue& from = core.ub().QueueAt(queue);
    const int32_t id = TakeFreeBuffer(core, from);
    Change(core, id, State::kHeld);
    core.events().Announce(aicore::PipeWaited{Producer(from), FreedToken(id)});
    return core.ub().SpanOf(id);
  });
}

void EnQue(const Call& call, int32_t queue, const Local& tensor) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    RequireHeld(core, queue, tensor);
    aicore::Queue& into = core.ub().QueueAt(queue);
    if (std::ssize(into.waiting) >= into.shape.depth) {
      core.Raise({Kind::kQueue,
                  fmt::format("goes past the queue's depth of {}", into.shape.depth),
                  {},
                  "DeQue first, or raise the depth in the TQue's template arguments"});
    }
    into.waiting.push_back(tensor.buffer);
    Change(core, tensor.buffer, State::kQueued);
    core.events().Announce(aicore::PipeSignalled{Producer(into), FilledToken(tensor.buffer)});
  });
}

Span DeQue(const Call& call, int32_t queue) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::Queue& from = core.ub().QueueAt(queue);
    if (from.waiting.empty()) {
      core.Raise({Kind::kQueue,
                  "finds the queue empty",
                  {},
                  "each DeQue needs an EnQue on the same queue before it"});
      from.waiting.push_back(from.buffers[(from.next - 1) % from.buffers.size()]);
    }
    const int32_t id = from.waiting.front();
    from.waiting.pop_front();
    Change(core, id, State::kHeld);
    core.events().Announce(aicore::PipeWaited{Consumer(from), FilledToken(id)});
    return core.ub().SpanOf(id);
  });
}

void FreeTensor(const Call& call, int32_t queue, const Local& tensor) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    RequireHeld(core, queue, tensor);
    Change(core, tensor.buffer, State::kFree);
    core.events().Announce(
        aicore::PipeSignalled{Consumer(core.ub().QueueAt(queue)), FreedToken(tensor.buffer)});
  });
}

QueueCounts QueueState(const Call& call, int32_t queue) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const aicore::Queue& of = core.ub().QueueAt(queue);
    return QueueCounts{std::ssize(of.waiting), std::ranges::count_if(of.buffers, [&](int32_t id) {
                         return core.ub().BufferAt(id).state == State::kFree;
                       })};
  });
}

Span PopStackBuffer(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::UnifiedBuffer& ub = core.ub();
    return ub.SpanOf(ub.PlaceBuffer(ub.capacity() - ub.Unused(), ub.Unused(), call.site));
  });
}

Local CompareMask(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.ub().CompareMask(); });
}

Local LocalAt(const Call& call, uint64_t exposed) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) { return core.ub().LocalAt(exposed); });
}

int32_t* UserTag(const Call& call, const Local& tensor) {
  int32_t* tag = Core::Execute(
      call, Pipe::kScalar, [&](Core& core) { return &core.ub().BufferAt(tensor.buffer).user_tag; });
  return tag != nullptr ? tag : static_cast<int32_t*>(Core::Current()->Nowhere(sizeof *tag));
}

void UseScratch(const Call& call, const Local& scratch) {
  if (scratch.buffer == 0) return;
  Core::Execute(call, Pipe::kVector, [&](Core& core) { core.ub().UseScratch(scratch); });
}

void TakeAsWritten(const Call& call, const Local& tensor, int64_t count) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    aicore::RequireWithin("the count", count, 0, aicore::kMostElements);
    const int64_t bytes = count * tensor.element.bytes;
    core.ub().Check(tensor, 0, bytes, aicore::Access::kWrite);
    core.events().Announce(aicore::Folded{{tensor.address, tensor.address + bytes}, {}});
  });
}

void NeedScratch(const Call& call) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (core.ub().Unused() >= kLeastScratch) return;
    throw Fault{
        Kind::kUbCapacity,
        fmt::format("needs at least {} bytes of scratch, but only {} of the UB's {} are left",
                    kLeastScratch, core.ub().Unused(), core.ub().capacity()),
        {},
        "leave part of the UB unallocated, or pass a scratch tensor"};
  });
}

}  // namespace foothill::isa
