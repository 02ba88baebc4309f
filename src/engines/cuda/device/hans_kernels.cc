// The HANS kernels, under the names that engines/cuda/host/hans.cc launches them by.
#include "engines/cuda/device/hans_decode.h"
#include "engines/cuda/device/hans_encode.h"
#include "engines/cuda/device/hans_table.h"
#include "engines/cuda/device/kernels.h"

namespace foothill::cuda {
namespace {

template <class Kernel>
void LaunchHans(gpu::StreamId stream, uint32_t blocks, const void* job) {
  Start<Kernel>(stream, blocks, *static_cast<const HansJob*>(job));
}

template <template <int kBytes> class Kernel>
void LaunchBySize(gpu::StreamId stream, uint32_t blocks, const void* job) {
  const bool is_short = static_cast<const HansJob*>(job)->element_bytes == 2;
  (is_short ? LaunchHans<Kernel<2>> : LaunchHans<Kernel<4>>)(stream, blocks, job);
}

[[maybe_unused]] const bool kHasHans =
    Register("HansCount", LaunchBySize<HansCount>) &&
    Register("HansChooseTable", LaunchHans<HansChooseTable>) &&
    Register("HansEncodeBlocks", LaunchBySize<HansEncodeBlocks>) &&
    Register("HansPlaceBlocks", LaunchHans<HansPlaceBlocks>) &&
    Register("HansPackBlocks", LaunchBySize<HansPackBlocks>) &&
    Register("HansOpen", LaunchHans<HansOpen>) &&
    Register("HansDecodeBlocks", LaunchBySize<HansDecodeBlocks>);

}  // namespace
}  // namespace foothill::cuda
