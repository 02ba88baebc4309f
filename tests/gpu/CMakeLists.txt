# The cuda engine's tests. Each runs on the simulator, and again on a GPU, or is skipped for want of one.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_BUILD_TYPE MATCHES "^(Release|Sanitize)$")
  return()
endif()

set(sources ${PROJECT_SOURCE_DIR}/src)
add_library(simulator_core OBJECT)
foothill_unit(simulator_core simulator ../simulator/memory.cc ../simulator/threads.cc)
target_include_directories(simulator_core PUBLIC .. ${sources} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(simulator_core PUBLIC -ffp-contract=off)

add_library(foothill_simulator MODULE ../simulator/driver.cc ${sources}/base/half.cc
  ${sources}/cuda/hans_kernels.cc ${sources}/cuda/map_kernels.cc)
target_include_directories(foothill_simulator PRIVATE ${PROJECT_BINARY_DIR}/src/cuda)
target_link_libraries(foothill_simulator PRIVATE simulator_core)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  target_compile_options(foothill_simulator PRIVATE -O1)
endif()
add_dependencies(tests foothill_simulator)

foothill_test_program(gpu_test hans_test.cc map_test.cc runtime_test.cc)
target_compile_options(gpu_test PRIVATE -O0)

function(foothill_test_on_simulator name)
  foothill_test(simulated_gpu.${name} ${ARGN})
  set_property(TEST simulated_gpu.${name} APPEND PROPERTY ENVIRONMENT
    FOOTHILL_ENGINE=cuda FOOTHILL_CUDA_MODULE=$<TARGET_FILE:foothill_simulator>)
endfunction()

foothill_test_on_simulator(engine gpu_test)
foothill_test_on_simulator(fuzz.hans fuzz_hans ${golden_dir} $<IF:$<CONFIG:Release>,150,25>)
if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  foothill_test_on_simulator(kernels kernel_test --gtest_filter=Golden.*:HansDamage.*:Hans.Buffers*:Hans.EveryTensor*:Accuracy.EveryPair*:Layout.Overlap*:-*EveryBitOf*)
  return()
endif()

# tests/gpu/check.sh has the same list.
set(kernel_suites Accuracy.*:Layout.*:Hans.*:HansDamage.*:Golden.*)
foothill_test_on_simulator(kernels kernel_test --gtest_filter=${kernel_suites}:-Hans.SizeIs*)
foreach(example hard_shrink swish hans)
  foothill_test_on_simulator(example.${example} example_${example})
endforeach()
foothill_test(cuda_cli ${CMAKE_CURRENT_SOURCE_DIR}/cli_test.sh $<TARGET_FILE:foothill_cli>
  $<TARGET_FILE:foothill_simulator> ${PROJECT_SOURCE_DIR})

foothill_test_program(simulator_test simulator_test.cc)
target_link_libraries(simulator_test PRIVATE simulator_core)
target_compile_options(simulator_test PRIVATE -O0)
foothill_test(simulator simulator_test)

add_executable(gpu_bench ${PROJECT_SOURCE_DIR}/bench/gpu.cc)
target_include_directories(gpu_bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(gpu_bench PRIVATE foothill)
add_dependencies(tests gpu_bench)
foothill_test_on_simulator(bench gpu_bench --untimed)

foothill_test(gpu.engine gpu_test)
foothill_test(gpu.kernels kernel_test --gtest_filter=${kernel_suites})
set_tests_properties(gpu.engine gpu.kernels PROPERTIES SKIP_RETURN_CODE 77)
set(module "")
if(TARGET foothill_cuda)
  set(module $<TARGET_FILE:foothill_cuda>)
endif()
set_property(TEST gpu.engine gpu.kernels APPEND PROPERTY ENVIRONMENT
  FOOTHILL_ENGINE=cuda FOOTHILL_CUDA_MODULE=${module})
