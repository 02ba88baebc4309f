// The module's own kernels form one unit, as nvcc takes seconds over the headers alone.
#include "engines/cuda/device/hans_kernels.cc"
#include "engines/cuda/device/map_kernels.cc"
