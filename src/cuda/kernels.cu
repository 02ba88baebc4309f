// What nvcc compiles: one file, as its headers alone take seconds.
#include "cuda/hans_kernels.cc"
#include "cuda/map_kernels.cc"
