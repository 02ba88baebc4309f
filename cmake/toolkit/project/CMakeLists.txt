cmake_minimum_required(VERSION 3.19)
project(opp CXX)

find_package(ASC REQUIRED)
include(cmake/func.cmake)

npu_op_package(${vendor_name} TYPE RUN)

file(GLOB host_sources CONFIGURE_DEPENDS op_host/*.cpp op_host/*.cc)
file(GLOB api_sources CONFIGURE_DEPENDS op_api/*.cpp op_host/op_api/*.cpp)
npu_op_library(cust_optiling TILING ${host_sources})
npu_op_library(cust_opapi ACLNN ${api_sources})
npu_op_kernel_library(ascendc_kernels SRC_BASE op_kernel TILING_LIBRARY cust_optiling)
npu_op_package_add(${vendor_name} LIBRARY cust_optiling cust_opapi ascendc_kernels)

add_subdirectory(op_kernel)
