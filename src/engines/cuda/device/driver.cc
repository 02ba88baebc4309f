// The only file that calls the CUDA runtime.
#include "engines/cuda/host/driver.h"

#include <cuda_runtime_api.h>

#include <mutex>
#include <new>
#include <stdexcept>

#include "engines/cuda/device/kernels.h"

namespace foothill::cuda {
namespace {

using gpu::EventId;
using gpu::StreamId;

// CUDA also keeps a failure for the thread's next cudaGetLastError, where a launch would find it.
cudaError_t Taken(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status;
}

// CUDA's own words call a missing driver an old one.
std::string Explanation(cudaError_t status) {
  if (status == cudaErrorNoKernelImageForDevice) return "the GPU must be of sm_80 or later";
  if (status == cudaErrorUnsupportedPtxVersion)
    return "this GPU runs the module's PTX, which needs a driver as new as the nvcc that built it";
  if (status != cudaErrorInsufficientDriver) return cudaGetErrorString(status);
  int version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return "NVIDIA's driver is not installed";
  return "NVIDIA's driver is for CUDA " + std::to_string(version / 1000) +
         ", but the module was built with CUDA " + std::to_string(CUDART_VERSION / 1000);
}

void Check(cudaError_t status) {
  if (Taken(status) == cudaSuccess) return;
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(std::string(cudaGetErrorName(status)) + ": " + Explanation(status));
}

cudaStream_t Select(StreamId stream) {
  Check(cudaSetDevice(stream.device));
  return static_cast<cudaStream_t>(stream.handle);
}

cudaEvent_t EventOf(EventId event) { return static_cast<cudaEvent_t>(event); }

// Some devices, such as virtual GPUs, have no memory pools and so no allocation in stream order.
bool HasMemoryPools(int device) noexcept {
  int has_pools = 0;
  Taken(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
  return has_pools != 0;
}

class CudaDriver final : public gpu::Driver {
 public:
  int DeviceCount() override {
    int count = 0;
    Check(cudaGetDeviceCount(&count));
    if (count == 0) Check(cudaErrorNoDevice);
    return count;
  }

  std::string DeviceName(int device) override {
    cudaDeviceProp properties{};
    Check(cudaGetDeviceProperties(&properties, device));
    return std::string(properties.name) + " (sm_" +
           std::to_string(10 * properties.major + properties.minor) + ")";
  }

  gpu::MemoryInfo Memory(int device) override {
    gpu::MemoryInfo info;
    Check(cudaSetDevice(device));
    Check(cudaMemGetInfo(&info.free, &info.total));
    return info;
  }

  void MakeCurrent(int device) override { Check(cudaSetDevice(device)); }

  // With unified addressing, which every 64-bit Linux has, kernels use pinned memory's own address.
  void* Allocate(int place, size_t bytes) override {
    void* address = nullptr;
    if (place == gpu::kPinnedHost) {
      Check(cudaHostAlloc(&address, bytes, cudaHostAllocPortable | cudaHostAllocMapped));
    } else {
      Check(cudaSetDevice(place));
      Check(cudaMalloc(&address, bytes));
    }
    return address;
  }

  // At exit this can come after CUDA has shut down, which frees everything anyway.
  void Free(int place, void* address) noexcept override {
    Taken(place == gpu::kPinnedHost ? cudaFreeHost(address) : cudaFree(address));
  }

  int PlaceOf(const void* address) override {
    cudaPointerAttributes attributes{};
    Check(cudaPointerGetAttributes(&attributes, address));
    if (attributes.type == cudaMemoryTypeDevice) return attributes.device;
    // Registered memory can have another address on the device. Managed memory is as good as
    // pinned.
    const bool is_mapped =
        attributes.type != cudaMemoryTypeUnregistered && attributes.devicePointer == address;
    return is_mapped ? gpu::kPinnedHost : gpu::kPageableHost;
  }

  void* AllocateInOrder(StreamId stream, size_t bytes) override {
    if (!HasMemoryPools(stream.device)) return Allocate(stream.device, bytes);
    void* address = nullptr;
    cudaStream_t handle = Select(stream);
    Check(cudaMallocFromPoolAsync(&address, bytes, PoolOf(stream.device), handle));
    return address;
  }

  void FreeInOrder(StreamId stream, void* address) noexcept override {
    auto* handle = static_cast<cudaStream_t>(stream.handle);
    Taken(cudaSetDevice(stream.device));
    if (HasMemoryPools(stream.device)) {
      Taken(cudaFreeAsync(address, handle));
    } else {
      Taken(cudaStreamSynchronize(handle));
      Free(stream.device, address);
    }
  }

  bool Connect(int device, int peer) override {
    int is_possible = 0;
    Check(cudaDeviceCanAccessPeer(&is_possible, device, peer));
    if (is_possible == 0) return false;
    Check(cudaSetDevice(device));
    const cudaError_t status = Taken(cudaDeviceEnablePeerAccess(peer, 0));
    if (status != cudaErrorPeerAccessAlreadyEnabled) Check(status);
    return true;
  }

  StreamId CreateStream(int device) override {
    cudaStream_t handle = nullptr;
    Check(cudaSetDevice(device));
    Check(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking));
    return {device, handle};
  }

  StreamId ThreadsOwnStream(int device) override { return {device, cudaStreamPerThread}; }

  void DestroyStream(StreamId stream) noexcept override {
    Taken(cudaStreamDestroy(static_cast<cudaStream_t>(stream.handle)));
  }

  void Synchronize(StreamId stream) override { Check(cudaStreamSynchronize(Select(stream))); }

  EventId Record(StreamId stream, bool is_timed) override {
    cudaStream_t handle = Select(stream);
    cudaEvent_t event = nullptr;
    Check(cudaEventCreateWithFlags(&event, is_timed ? cudaEventDefault : cudaEventDisableTiming));
    const cudaError_t status = cudaEventRecord(event, handle);
    if (status != cudaSuccess) DestroyEvent(event);
    Check(status);
    return event;
  }

  void DestroyEvent(EventId event) noexcept override { Taken(cudaEventDestroy(EventOf(event))); }

  bool HasHappened(EventId event) override {
    const cudaError_t status = Taken(cudaEventQuery(EventOf(event)));
    if (status != cudaErrorNotReady) Check(status);
    return status == cudaSuccess;
  }

  void Await(EventId event) override { Check(cudaEventSynchronize(EventOf(event))); }

  float Milliseconds(EventId start, EventId end) override {
    float elapsed = 0;
    Check(cudaEventElapsedTime(&elapsed, EventOf(start), EventOf(end)));
    return elapsed;
  }

  void QueueWait(StreamId stream, EventId event) override {
    Check(cudaStreamWaitEvent(Select(stream), EventOf(event), 0));
  }

  void Copy(StreamId stream, const gpu::Rows& rows) override {
    constexpr size_t kMostPitch = INT32_MAX;  // of a copy in two dimensions
    cudaStream_t handle = Select(stream);
    if (rows.height > 1 && rows.to_pitch <= kMostPitch && rows.from_pitch <= kMostPitch) {
      return Check(cudaMemcpy2DAsync(rows.to, rows.to_pitch, rows.from, rows.from_pitch, rows.width,
                                     rows.height, cudaMemcpyDefault, handle));
    }
    for (size_t row = 0; row < rows.height; ++row) {
      Check(cudaMemcpyAsync(static_cast<char*>(rows.to) + row * rows.to_pitch,
                            static_cast<const char*>(rows.from) + row * rows.from_pitch, rows.width,
                            cudaMemcpyDefault, handle));
    }
  }

  void Fill(StreamId stream, void* address, uint8_t value, size_t bytes) override {
    Check(cudaMemsetAsync(address, value, bytes, Select(stream)));
  }

  void Launch(StreamId stream, std::string_view kernel, uint32_t blocks, const void* job) override {
    Select(stream);
    LauncherOf(kernel)(stream, blocks, job);
    Check(cudaGetLastError());
  }

 private:
  // The device's own pool is the program's to set, and by default returns all at each synchronise.
  cudaMemPool_t PoolOf(int device) {
    const std::lock_guard lock(mutex_);
    cudaMemPool_t& pool = pools_[device];
    if (pool != nullptr) return pool;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    Check(cudaMemPoolCreate(&pool, &properties));
    uint64_t kept_bytes = uint64_t{256} << 20;
    Check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
    return pool;
  }

  std::mutex mutex_;
  std::map<int, cudaMemPool_t> pools_;
};

CudaDriver& driver = *new CudaDriver;

}  // namespace
}  // namespace foothill::cuda

foothill::gpu::Driver* FoothillCudaDriver(int interface_version) noexcept {
  return interface_version == foothill::gpu::kInterfaceVersion ? &foothill::cuda::driver : nullptr;
}
