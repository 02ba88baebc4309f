// clang-format off
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "kernel_operator.h"

extern "C" __global__ __aicore__ void fragile(GM_ADDR x, GM_ADDR /*y*/, GM_ADDR /*workspace*/, GM_ADDR /*tiling*/) {
  const std::string part = std::getenv("BREAK") != nullptr ? std::getenv("BREAK") : "";
  AscendC::GlobalTensor<float> gm;
  gm.SetGlobalBuffer((__gm__ float*)x);
  if (part == "kernel") std::abort();  // kernel
  if (part == "bounds") gm.SetValue(1000, 1);  // bounds
  while (part == "issuing") usleep(1000), gm.SetValue(0, 1);
  while (part == "silent") usleep(1000);
}
