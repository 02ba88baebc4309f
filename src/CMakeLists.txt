file(GLOB operator_definitions CONFIGURE_DEPENDS ops/*/definition.cc)
file(GLOB operator_kernels CONFIGURE_DEPENDS ops/*/native.cc)

add_library(foothill_internals INTERFACE)
target_include_directories(foothill_internals INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(foothill_internals INTERFACE foothill_highway fmt::fmt TBB::tbb Threads::Threads)

# Everything in libfoothill.so. Tests link these objects directly, to reach what is not exported.
add_library(foothill_objects OBJECT
  base/dtype.cc base/error.cc base/half.cc base/overlap.cc base/settings.cc base/soc.cc
  base/tensor_view.cc base/text.cc

  simd/loop_nest.cc simd/parallel.cc simd/result_table.cc simd/strided.cc simd/targets.cc
  simd/unary.cc

  codec/block.cc codec/checksum.cc codec/decode_streams.cc codec/encode_streams.cc
  codec/hans_decode.cc codec/hans_encode.cc codec/hans_layout.cc codec/histogram.cc
  codec/lookups.cc codec/stream_cursors.cc codec/table.cc codec/uncoded.cc

  runtime/copy_api.cc runtime/descriptors.cc runtime/device.cc runtime/event_api.cc
  runtime/guard.cc runtime/library_api.cc runtime/memory.cc runtime/memory_api.cc runtime/pages.cc
  runtime/process.cc runtime/stream.cc runtime/stream_api.cc

  ops/executor.cc ops/info.cc ops/operands.cc ops/staging.cc ops/table.cc ops/validation.cc
  ${operator_definitions} ${operator_kernels}
)
target_link_libraries(foothill_objects PUBLIC foothill_internals)
target_compile_definitions(foothill_objects PRIVATE
  FOOTHILL_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
  FOOTHILL_VERSION_MINOR=${PROJECT_VERSION_MINOR}
  FOOTHILL_VERSION_PATCH=${PROJECT_VERSION_PATCH})
# A compiler that fused multiplies and adds as it liked could give two copies of a loop different
# bits. Vector types are read as other types throughout.
target_compile_options(foothill_objects PRIVATE -ffp-contract=off -fno-strict-aliasing)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Unrolling the portable target's loops over 16 lanes would only add build time.
  target_compile_options(foothill_objects PRIVATE --param=max-completely-peel-times=8)
  # Interleaves a batch's vectors, which GCC otherwise leaves one after another on x86.
  set_source_files_properties(${operator_kernels} PROPERTIES COMPILE_OPTIONS "-fschedule-insns;-fsched-pressure")
endif()

# Not part of the library: what the demo and the tests need beside it.
add_library(foothill_tools STATIC EXCLUDE_FROM_ALL archive/safetensors.cc ops/accuracy.cc)
target_link_libraries(foothill_tools PRIVATE foothill_internals nlohmann_json::nlohmann_json)
add_library(foothill_reference_decoder STATIC EXCLUDE_FROM_ALL codec/reference_decoder.cc)
target_include_directories(foothill_reference_decoder PUBLIC .)

add_library(foothill SHARED)
add_library(Foothill::foothill ALIAS foothill)
target_link_libraries(foothill PRIVATE foothill_objects)
target_include_directories(foothill INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# nodelete: worker threads may still be in the library when a program calls dlclose.
target_link_options(foothill PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
if(CMAKE_BUILD_TYPE STREQUAL "Release")  # Clang leaves a sanitizer's own symbols undefined
  target_link_options(foothill PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(foothill PROPERTIES
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map INSTALL_RPATH $ORIGIN)

add_executable(foothill_cli cli/info.cc cli/main.cc)
target_include_directories(foothill_cli PRIVATE .)
target_link_libraries(foothill_cli PRIVATE foothill CLI11::CLI11 fmt::fmt)
target_compile_definitions(foothill_cli PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
set_target_properties(foothill_cli PROPERTIES OUTPUT_NAME foothill INSTALL_RPATH $ORIGIN/../lib64)
