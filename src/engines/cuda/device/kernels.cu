// What nvcc compiles: one file, as its headers alone take seconds.
#include "engines/cuda/device/hans_kernels.cc"
#include "engines/cuda/device/map_kernels.cc"
