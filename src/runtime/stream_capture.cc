// How a stream records its tasks in a graph, and how the graph is replayed.
#include "acl/acl_mdl.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

auto& graphs =
    HandleTable<void, Graph>::Make("graph", ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_INVALID_HANDLE);

std::shared_ptr<const Graph> FinishedGraph(aclmdlRI handle) {
  std::shared_ptr<const Graph> graph = graphs.Get(handle, "modelRI");
  const std::lock_guard lock(locks::streams);
  if (graph->is_open) Fail(ACL_ERROR_RT_STREAM_CAPTURED, "modelRI is still being captured");
  return graph;
}

// Each task is submitted by itself, so that checks and failures are those of its first launch.
void Replay(const std::shared_ptr<const Graph>& graph, Stream& stream) {
  for (const Task& task : graph->tasks) {
    const uint64_t count = stream.Submit({.name = task.name,
                                          .work = [graph, &task] { task.work(); },
                                          .bytes = task.bytes,
                                          .borrows = task.borrows,
                                          .touches = task.touches,
                                          .is_users_kernel = task.is_users_kernel,
                                          .kernel = task.kernel,
                                          .is_callback = task.is_callback});
    if (task.is_callback) stream.StartOn(count);
  }
}

}  // namespace

std::shared_ptr<Graph> Stream::OpenGraph() {
  std::shared_ptr<Graph> graph = graph_.lock();
  if (graph != nullptr && graph->is_open) return graph;
  may_be_capturing_ = false;
  return nullptr;
}

void Stream::Join(const std::shared_ptr<Graph>& graph) {
  if (OpenGraph() != nullptr)
    Fail(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured already");
  graph_ = graph;
  may_be_capturing_ = true;
}

void Stream::BeginCapture(const std::shared_ptr<Graph>& graph) {
  const Lock lock(locks::streams);
  graph->origin = this;
  Join(graph);
}

std::shared_ptr<Graph> Stream::EndCapture() {
  const Lock lock(locks::streams);
  std::shared_ptr<Graph> graph = OpenGraph();
  if (graph == nullptr || graph->origin != this)
    Fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "no capture was begun on the stream");
  graph->is_open = false;
  return graph;
}

std::shared_ptr<Graph> Stream::Capturing() {
  if (!may_be_capturing_.load(std::memory_order_relaxed)) return nullptr;
  const Lock lock(locks::streams);
  return OpenGraph();
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode /*mode*/) {
  return Guard(__func__, [&] {
    RequireCpuDevices("graph capture");
    const std::shared_ptr<Stream> target = StreamOf(stream);
    const auto graph = std::make_shared<Graph>();
    graph->handle = graphs.Add(graph);
    try {
      target->BeginCapture(graph);
    } catch (...) {
      graphs.RemoveIfAlive(graph->handle);
      throw;
    }
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return Guard(__func__, [&] {
    *NotNull(modelRI, "modelRI") = nullptr;
    *modelRI = StreamOf(stream)->EndCapture()->handle;
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* modelRI) {
  return Guard(__func__, [&] {
    const std::shared_ptr<Graph> graph = StreamOf(stream)->Capturing();
    if (status != nullptr)
      *status = graph ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (modelRI != nullptr) *modelRI = graph ? graph->handle : nullptr;
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return Guard(__func__, [&] { Replay(FinishedGraph(modelRI), *StreamOf(stream)); });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return Guard(__func__, [&] {
    const std::shared_ptr<Graph> graph = graphs.Remove(modelRI, "modelRI");
    const std::lock_guard lock(locks::streams);
    graph->is_open = false;
  });
}
