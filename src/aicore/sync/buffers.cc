// TPipe, TBuf and TQue.
#include <algorithm>

#include "aicore/core.h"
#include "aicore/instructions.h"

namespace foothill::isa {
namespace {

using aicore::Buffer;
using aicore::Core;
using aicore::Fault;
using aicore::kLeastScratch;
using State = Buffer::State;

// A queue is two flags for each buffer: one says that it is filled, and one that it is free again.
// The negative tokens keep them apart from a kernel's own flags.
int64_t FilledToken(int32_t buffer) { return int64_t{-2} * buffer; }
int64_t FreedToken(int32_t buffer) { return FilledToken(buffer) + 1; }

// For each Route, this has the pipe that fills a buffer and the pipe that uses it.
constexpr std::pair<Pipe, Pipe> kEnds[] = {
    {Pipe::kMte2, Pipe::kVector},   {Pipe::kVector, Pipe::kMte3}, {Pipe::kMte2, Pipe::kMte3},
    {Pipe::kVector, Pipe::kVector}, {Pipe::kAll, Pipe::kAll},     {Pipe::kMte2, Pipe::kMte1},
    {Pipe::kMte1, Pipe::kCube},     {Pipe::kCube, Pipe::kFix}};

Pipe Producer(const aicore::Queue& queue) {
  return kEnds[static_cast<size_t>(queue.shape.route)].first;
}

// Where there is no Fixpipe, the vector unit empties L0C.
Pipe Consumer(const Core& core, const aicore::Queue& queue) {
  const bool is_by_vector =
      queue.shape.route == Route::kL0c &&
      aicore::FindRoute(Space::kL0c, Space::kGm, *core.kernel().soc) == nullptr;
  return is_by_vector ? Pipe::kVector : kEnds[static_cast<size_t>(queue.shape.route)].second;
}

bool HasKnownPipes(Route route) {
  return route != Route::kThrough && route != Route::kVectorOnly && route != Route::kAnyPipes;
}

void Change(Core& core, int32_t id, State state) {
  Buffer& buffer = core.local().BufferAt(id);
  if (buffer.queue == 0) return;  // Only a waiver lets a TBuf's tensor get here.
  buffer.state = state;
  buffer.changed = core.call().site;
  const Route route = core.local().QueueAt(buffer.queue).shape.route;
  if (state != State::kHeld && !HasKnownPipes(route))
    core.events().Announce(aicore::HandedOver{buffer.range});
}

Note LastChange(const Buffer& buffer, std::string text) {
  return {aicore::LocationOf(buffer.changed), std::move(text)};
}

void RequireHeld(Core& core, int32_t queue, const Local& tensor) {
  core.local().QueueAt(queue);
  if (tensor.buffer == 0) aicore::Stop(Kind::kQueue, "was given a tensor that has no buffer");
  const Buffer& buffer = core.local().BufferAt(tensor.buffer);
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
    if (core.local().BufferAt(id).state == State::kFree) return id;
  }
  const int32_t id = from.buffers[from.next++ % from.buffers.size()];
  core.Raise({Kind::kQueue,
              fmt::format("finds no free buffer; the queue has {}", from.buffers.size()),
              LastChange(core.local().BufferAt(id), "one was last handled here, and never freed"),
              "call FreeTensor after each tensor's last use, or give InitBuffer more buffers"});
  return id;
}

}  // namespace

int32_t MakePoolIn(const Call& call, Space space, const void* owner, int32_t parent, int64_t bytes,
                   int32_t share) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    return core.local().MakePool(space, owner, parent, bytes, share);
  });
}

void ResetPool(const Call& call, int32_t pool) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    core.local().ResetPool(pool);
    core.events().Announce(aicore::PipesDrained{});
  });
}

Span MakeBufferIn(const Call& call, Space space, int32_t pool, int64_t bytes) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    return core.local().SpanOf(core.local().MakeBuffer(space, pool, bytes, call.site));
  });
}

Span MakeBuffer(const Call& call, int32_t pool, int64_t bytes) {
  return MakeBufferIn(call, Space::kUb, pool, bytes);
}

Span PlaceBufferIn(const Call& call, Space space, int64_t address, int64_t count, Element element) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::RequireWithin("the count", count, 0, aicore::kMostElements);
    const int64_t bytes = count * element.bytes;
    const int32_t id = core.local().PlaceBuffer(space, address, bytes, call.site);
    return Span{core.local().SpanOf(id).local, bytes};
  });
}

int32_t MakeQueueIn(const Call& call, Space space, const void* owner, int32_t pool,
                    const QueueShape& shape) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    return core.local().MakeQueue(space, owner, pool, shape, call.site);
  });
}

int32_t MakeQueue(const Call& call, const void* owner, int32_t pool, const QueueShape& shape) {
  return MakeQueueIn(call, Space::kUb, owner, pool, shape);
}

Space SpaceOf(const Call& call, const Local& tensor) {
  return Core::Execute(call, Pipe::kScalar,
                       [&](Core& core) { return core.local().SpaceOf(tensor); });
}

Span AllocTensor(const Call& call, int32_t queue) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::Queue& from = core.local().QueueAt(queue);
    const int32_t id = TakeFreeBuffer(core, from);
    Change(core, id, State::kHeld);
    core.events().Announce(aicore::PipeWaited{Producer(from), FreedToken(id),
                                              /*is_for_only_buffer=*/from.buffers.size() == 1});
    // It is not known yet which pipe will fill a buffer in L1.
    if (from.shape.route == Route::kL1) {
      for (const Pipe other : {Pipe::kFix, Pipe::kMte3})
        core.events().Announce(aicore::PipeWaited{other, FreedToken(id)});
    }
    return core.local().SpanOf(id);
  });
}

void EnQue(const Call& call, int32_t queue, const Local& tensor) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    RequireHeld(core, queue, tensor);
    aicore::Queue& into = core.local().QueueAt(queue);
    if (std::ssize(into.waiting) >= into.shape.depth) {
      core.Raise({Kind::kQueue,
                  fmt::format("goes past the queue's depth of {}", into.shape.depth),
                  {},
                  "DeQue first, or raise the depth in the TQue's template arguments"});
    }
    into.waiting.push_back(tensor.buffer);
    Change(core, tensor.buffer, State::kQueued);
    const Pipe filler = into.shape.route == Route::kL1
                            ? core.local().BufferAt(tensor.buffer).filled_by
                            : Producer(into);
    core.events().Announce(aicore::PipeSignalled{filler, FilledToken(tensor.buffer)});
  });
}

Span DeQue(const Call& call, int32_t queue) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::Queue& from = core.local().QueueAt(queue);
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
    core.events().Announce(aicore::PipeWaited{Consumer(core, from), FilledToken(id)});
    return core.local().SpanOf(id);
  });
}

void FreeTensor(const Call& call, int32_t queue, const Local& tensor) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    RequireHeld(core, queue, tensor);
    Change(core, tensor.buffer, State::kFree);
    const aicore::Queue& of = core.local().QueueAt(queue);
    core.events().Announce(aicore::PipeSignalled{Consumer(core, of), FreedToken(tensor.buffer),
                                                 /*lasts=*/of.shape.route == Route::kL1});
  });
}

QueueCounts QueueState(const Call& call, int32_t queue) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const aicore::Queue& of = core.local().QueueAt(queue);
    return QueueCounts{std::ssize(of.waiting), std::ranges::count_if(of.buffers, [&](int32_t id) {
                         return core.local().BufferAt(id).state == State::kFree;
                       })};
  });
}

Span PopStackBuffer(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::LocalMemory& ub = core.local();
    return ub.SpanOf(
        ub.PlaceBuffer(Space::kUb, ub.capacity() - ub.Unused(), ub.Unused(), call.site));
  });
}

Local CompareMask(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.local().CompareMask(); });
}

Local LocalAt(const Call& call, uint64_t exposed) {
  return Core::Execute(call, Pipe::kScalar,
                       [&](Core& core) { return core.local().LocalAt(exposed); });
}

int32_t* UserTag(const Call& call, const Local& tensor) {
  int32_t* tag = Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    return &core.local().BufferAt(tensor.buffer).user_tag;
  });
  return tag != nullptr ? tag : static_cast<int32_t*>(Core::Current()->Nowhere(sizeof *tag));
}

void UseScratch(const Call& call, const Local& scratch) {
  Core::Execute(call, scratch.buffer == 0 ? Pipe::kScalar : Pipe::kVector, [&](Core& core) {
    core.events().Announce(aicore::ScratchTaken{scratch});
    if (scratch.buffer != 0) core.local().UseScratch(scratch);
  });
}

void TakeAsWritten(const Call& call, const Local& tensor, int64_t count) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    aicore::RequireWithin("the count", count, 0, aicore::kMostElements);
    const int64_t bytes = count * tensor.element.bytes;
    core.local().Check(tensor, 0, bytes, aicore::Access::kWrite);
    core.events().Announce(aicore::Folded{{tensor.address, tensor.address + bytes}, {}});
  });
}

void NeedScratch(const Call& call) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (core.local().Unused() >= kLeastScratch) return;
    throw Fault{
        Kind::kUbCapacity,
        fmt::format("needs at least {} bytes of scratch, but only {} of the UB's {} are left",
                    kLeastScratch, core.local().Unused(), core.local().capacity()),
        {},
        "leave part of the UB unallocated, or pass a scratch tensor"};
  });
}

}  // namespace foothill::isa
