file(GLOB operator_definitions CONFIGURE_DEPENDS ops/*/definition.cc)
file(GLOB operator_kernels CONFIGURE_DEPENDS ops/*/native.cc)
file(GLOB ascendc_folders CONFIGURE_DEPENDS ops/*/op_host)
list(TRANSFORM ascendc_folders REPLACE /op_host$ "")

add_library(foothill_internals INTERFACE)
target_include_directories(foothill_internals INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(foothill_internals INTERFACE foothill_highway foothill_packers fmt::fmt TBB::tbb Threads::Threads)

# The command has its own copy of these, since the library exports only its public interface.
add_library(foothill_base OBJECT)
foothill_unit(foothill_base base
  base/dtype.cc base/error.cc base/finding.cc base/half.cc base/journal.cc base/overlap.cc
  base/report.cc base/settings.cc base/soc.cc base/tensor_view.cc base/text.cc)
target_include_directories(foothill_base PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(foothill_base PUBLIC fmt::fmt)

# The rest of libfoothill.so. Tests link these objects directly, to reach what is not exported.
# Those listed first are each compiled once for every SIMD target.
add_library(foothill_objects OBJECT
  simd/converters.cc simd/targets.cc codec/checksum.cc codec/decode_streams.cc codec/encode_streams.cc
  codec/byte_planes.cc codec/histogram.cc codec/uncoded.cc aicore/float_lanes.cc ${operator_kernels})
foothill_unit(foothill_objects simd
  simd/batches.cc simd/loop_nest.cc simd/map.cc simd/parallel.cc simd/result_table.cc simd/strided.cc)
foothill_unit(foothill_objects codec
  codec/block.cc codec/hans_decode.cc codec/hans_encode.cc codec/hans_layout.cc
  codec/lookups.cc codec/stream_cursors.cc codec/table.cc)
foothill_unit(foothill_objects archive
  archive/chunk.cc archive/compress.cc archive/decompress.cc archive/floats.cc archive/format.cc
  archive/input.cc archive/plane.cc archive/planner.cc archive/reader.cc archive/sampling.cc
  archive/seekable.cc)
foothill_unit(foothill_objects model_files
  archive/checkpoint.cc archive/dtypes.cc archive/npy.cc archive/pickle.cc archive/safetensors.cc
  archive/scanner.cc)
target_sources(foothill_objects PRIVATE archive/hash.cc)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_library(foothill_hash_avx2 OBJECT archive/hash.cc)
  target_link_libraries(foothill_hash_avx2 PRIVATE foothill_internals)
  target_compile_options(foothill_hash_avx2 PRIVATE -mavx2 -DFOOTHILL_HASH_WITH_AVX2)
  target_sources(foothill_objects INTERFACE $<TARGET_OBJECTS:foothill_hash_avx2>)
endif()
file(GLOB operator_cuda CONFIGURE_DEPENDS ops/*/cuda.cc)
foothill_unit(foothill_objects runtime
  gpu/hans.cc gpu/map.cc gpu/module.cc gpu/queue.cc runtime/gpu_stream.cc
  runtime/copy_api.cc runtime/descriptors.cc runtime/device.cc runtime/event_api.cc
  runtime/guard.cc runtime/library_api.cc runtime/memory.cc runtime/memory_api.cc
  runtime/older_descriptors.cc runtime/pages.cc runtime/process.cc runtime/stream.cc runtime/stream_api.cc)
foothill_unit(foothill_objects aicore
  aicore/convert.cc aicore/core.cc aicore/fault.cc aicore/findings.cc aicore/float_rows.cc
  aicore/global_memory.cc aicore/grid.cc aicore/integer_lanes.cc aicore/lanes.cc aicore/library_math.cc
  aicore/mover.cc aicore/unified_buffer.cc aicore/walk.cc)
foothill_unit(foothill_objects instructions
  aicore/instructions/arithmetic.cc aicore/instructions/buffers.cc aicore/instructions/cast.cc
  aicore/instructions/copy.cc aicore/instructions/debug.cc aicore/instructions/normalize.cc
  aicore/instructions/rearrange.cc aicore/instructions/reduce.cc aicore/instructions/rows.cc
  aicore/instructions/scalar.cc aicore/instructions/select.cc aicore/instructions/sort.cc
  aicore/instructions/sync.cc)
foothill_unit(foothill_objects checks
  checks/callers.cc checks/core_race.cc checks/gm_trace.cc checks/host_access.cc checks/inspection.cc
  checks/leak.cc checks/missing_sync.cc checks/pipe_race.cc checks/profile.cc checks/uninitialized.cc)
foothill_unit(foothill_objects launch
  launch/binary_api.cc launch/platform.cc launch/registry.cc launch/routes.cc launch/run.cc launch/tiling.cc)
foothill_unit(foothill_objects ops
  ops/aicore_engine.cc ops/custom.cc ops/direct.cc ops/direct_kernels.cc ops/elementwise.cc
  ops/executor.cc ops/info.cc ops/operands.cc ops/cuda_engine.cc ${operator_cuda}
  ops/staging.cc ops/table.cc ops/validation.cc ${operator_definitions})
foothill_own_operators(foothill_objects ${ascendc_folders})

target_link_libraries(foothill_objects PUBLIC foothill_internals ${CMAKE_DL_LIBS} PRIVATE nlohmann_json::nlohmann_json)
target_sources(foothill_objects INTERFACE $<TARGET_OBJECTS:foothill_base>)
target_include_directories(foothill_objects PUBLIC ${PROJECT_SOURCE_DIR}/include/ascendc)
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
  # On AArch64 GCC notes an old change in how functors are passed. None leaves the library.
  target_compile_options(foothill_objects PRIVATE -Wno-psabi)
  # Lets conversions to integers be vectorised.
  set_source_files_properties(simd/converters.cc PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
  # Interleaves a batch's vectors, which GCC otherwise leaves one after another on x86.
  set_source_files_properties(${operator_kernels} aicore/float_lanes.cc
    PROPERTIES COMPILE_OPTIONS "-fschedule-insns;-fsched-pressure")
endif()

# Not part of the library: what the command, the demo and the tests need beside it.
add_library(foothill_accuracy STATIC accuracy/case_file.cc)
foothill_unit(foothill_accuracy accuracy
  accuracy/case.cc accuracy/expectation.cc accuracy/runner.cc accuracy/trial.cc accuracy/ulps.cc)
target_link_libraries(foothill_accuracy PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(foothill_accuracy PUBLIC . ${PROJECT_SOURCE_DIR}/include)
set_source_files_properties(accuracy/case_file.cc PROPERTIES COMPILE_OPTIONS -O0)
add_library(foothill_reference_decoder STATIC EXCLUDE_FROM_ALL codec/reference_decoder.cc)
target_include_directories(foothill_reference_decoder PUBLIC .)

add_library(foothill SHARED)
add_library(Foothill::foothill ALIAS foothill)
target_link_libraries(foothill PRIVATE foothill_objects)
target_include_directories(foothill INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/ascendc> $<INSTALL_INTERFACE:include/ascendc>)
# nodelete: worker threads may still be in the library when a program calls dlclose.
target_link_options(foothill PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
if(CMAKE_BUILD_TYPE STREQUAL "Release")  # Clang leaves a sanitizer's own symbols undefined
  target_link_options(foothill PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(foothill PROPERTIES
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map INSTALL_RPATH $ORIGIN)

add_library(foothill_system STATIC)
foothill_unit(foothill_system system
  system/files.cc system/input_file.cc system/output_file.cc system/process.cc system/unfinished.cc)
target_include_directories(foothill_system PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(foothill_system PUBLIC fmt::fmt Threads::Threads)

add_library(foothill_compiler STATIC)
foothill_unit(foothill_compiler compiler
  compiler/chevrons.cc compiler/command_line.cc compiler/driver.cc compiler/entries.cc
  compiler/stub_types.cc compiler/tokens.cc)
target_link_libraries(foothill_compiler PUBLIC foothill_system)

add_library(foothill_opbuild STATIC)
foothill_unit(foothill_opbuild opbuild
  opbuild/build.cc opbuild/definitions.cc opbuild/instances.cc opbuild/interface.cc
  opbuild/kernel_text.cc opbuild/scaffold.cc opbuild/toolchain.cc)
target_link_libraries(foothill_opbuild PUBLIC foothill_compiler ${CMAKE_DL_LIBS} PRIVATE foothill_packers)
target_compile_options(foothill_opbuild PRIVATE -O0)

add_executable(foothill_op_bootstrap opbuild/bootstrap.cc)
target_link_libraries(foothill_op_bootstrap PRIVATE foothill_opbuild foothill_base)
target_compile_options(foothill_op_bootstrap PRIVATE -O0)
set_target_properties(foothill_op_bootstrap PROPERTIES ENABLE_EXPORTS ON
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(foothill_cli)
foothill_unit(foothill_cli watch
  watch/advice.cc watch/check.cc watch/kernel_profile.cc watch/picture.cc watch/profile.cc
  watch/symbols.cc watch/watched_run.cc)
foothill_unit(foothill_cli files
  files/convert.cc files/inspect.cc files/placement.cc files/progress.cc files/tree.cc)
foothill_unit(foothill_cli cli
  cli/accuracy.cc cli/cc.cc cli/check.cc cli/compress.cc cli/decompress.cc cli/info.cc cli/inspect.cc cli/main.cc
  cli/op.cc cli/profile.cc cli/verify.cc)
target_link_libraries(foothill_cli PRIVATE foothill_accuracy foothill foothill_base foothill_opbuild CLI11::CLI11
  nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(foothill_cli PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and these libraries take long to optimise.
target_compile_options(foothill_cli PRIVATE -O0)
set_target_properties(foothill_cli PROPERTIES OUTPUT_NAME foothill INSTALL_RPATH $ORIGIN/../lib64)
