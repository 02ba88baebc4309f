file(GLOB ascendc_folders CONFIGURE_DEPENDS ops/*/op_host)
list(TRANSFORM ascendc_folders REPLACE /op_host$ "")

add_library(foothill_internals INTERFACE)
target_include_directories(foothill_internals INTERFACE
  . ${PROJECT_SOURCE_DIR}/include ${generated}/src ${generated}/include)
target_link_libraries(foothill_internals INTERFACE foothill_highway foothill_packers fmt::fmt TBB::tbb Threads::Threads)

# The command has its own copy of these, since the library exports only its public interface.
add_library(foothill_base OBJECT)
foothill_folder(foothill_base base)
target_include_directories(foothill_base PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(foothill_base PUBLIC fmt::fmt ${CMAKE_DL_LIBS} PRIVATE nlohmann_json::nlohmann_json)

# The rest of libfoothill.so. Tests link these objects directly, to reach what is not exported.
# These sources stand alone, because each is compiled once for every SIMD target.
set(for_each_target
  simd/converters.cc simd/targets.cc codec/checksum.cc codec/decode_streams.cc codec/encode_streams.cc
  codec/byte_planes.cc codec/differences.cc codec/histogram.cc codec/uncoded.cc aicore/vector/float_lanes.cc
  aicore/cube/tile_products.cc engines/native/attention.cc engines/native/gemm.cc engines/native/normalize.cc
  engines/native/quantized_gemm.cc engines/native/reduce.cc engines/native/rotate.cc)
add_library(foothill_objects OBJECT ${for_each_target})
foreach(folder simd codec archive archive/formats runtime aicore/vector aicore/cube aicore/observers aicore/timing aicore/launch plan plan/l0op)
  foothill_folder(foothill_objects ${folder} EXCEPT ${for_each_target} codec/reference_decoder.cc archive/hash.cc)
endforeach()
foothill_folder(foothill_objects aicore aicore/memory aicore/sync)
foothill_folder(foothill_objects engines engines/aicore engines/native engines/cuda/host EXCEPT ${for_each_target})
foothill_folder(foothill_objects ops)
target_sources(foothill_objects PRIVATE ${generated}/src/ops/table.cc)
foothill_add_families(foothill_objects ${generated})
target_sources(foothill_objects PRIVATE archive/hash.cc)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_library(foothill_hash_avx2 OBJECT archive/hash.cc)
  target_link_libraries(foothill_hash_avx2 PRIVATE foothill_internals)
  target_compile_options(foothill_hash_avx2 PRIVATE -mavx2 -DFOOTHILL_HASH_WITH_AVX2)
  target_sources(foothill_objects INTERFACE $<TARGET_OBJECTS:foothill_hash_avx2>)
endif()
foothill_own_operators(foothill_objects ${ascendc_folders})

target_link_libraries(foothill_objects PUBLIC foothill_internals ${CMAKE_DL_LIBS} PRIVATE nlohmann_json::nlohmann_json)
target_sources(foothill_objects INTERFACE $<TARGET_OBJECTS:foothill_base>)
target_include_directories(foothill_objects PUBLIC ${PROJECT_SOURCE_DIR}/include/ascendc)
target_compile_definitions(foothill_objects PRIVATE
  FOOTHILL_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
  FOOTHILL_VERSION_MINOR=${PROJECT_VERSION_MINOR}
  FOOTHILL_VERSION_PATCH=${PROJECT_VERSION_PATCH})
target_compile_options(foothill_objects PRIVATE ${foothill_kernel_options})
set_source_files_properties(aicore/vector/float_lanes.cc PROPERTIES COMPILE_OPTIONS "${foothill_functor_options}")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # This lets conversions to integers be vectorised.
  set_source_files_properties(simd/converters.cc PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
endif()

# Only the tests use this second decoder.
add_library(foothill_reference_decoder STATIC EXCLUDE_FROM_ALL codec/reference_decoder.cc)
target_include_directories(foothill_reference_decoder PUBLIC .)

add_library(foothill SHARED)
add_library(Foothill::foothill ALIAS foothill)
target_link_libraries(foothill PRIVATE foothill_objects)
target_include_directories(foothill INTERFACE
  $<BUILD_INTERFACE:${generated}/include>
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

# torch_npu links to this name, and other clients do not, so its set-up for torch_npu lives there.
add_library(ge_runner SHARED torch_npu/start_up.cc)
target_link_libraries(ge_runner PRIVATE foothill foothill_internals ${CMAKE_DL_LIBS})
set_target_properties(ge_runner PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS ge_runner LIBRARY DESTINATION lib64)
