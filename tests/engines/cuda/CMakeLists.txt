# The cuda engine's tests. Each runs on the simulator, and again on a GPU, or is skipped for want of one.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_BUILD_TYPE MATCHES "^(Release|Sanitize)$")
  return()
endif()

set(sources ${PROJECT_SOURCE_DIR}/src)
set(core simulator/memory.cc simulator/threads.cc)

# A source can be in units of only one name, and both of these have the core.
add_library(foothill_simulator MODULE ${sources}/base/half.cc)
file(GLOB functors ${generated}/src/ops/*/*.cuda.cc)
foothill_unit(foothill_simulator gpu ${functors}
  ${core} simulator/driver.cc ${sources}/engines/cuda/device/hans_kernels.cc ${sources}/engines/cuda/device/map_kernels.cc)
target_include_directories(foothill_simulator PRIVATE
  ${PROJECT_SOURCE_DIR}/tests ${sources} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(foothill_simulator PRIVATE -ffp-contract=off)

add_executable(gpu_test)
foothill_unit(gpu_test gpu ${core} hans_test.cc map_test.cc runtime_test.cc simulator_test.cc)
target_link_libraries(gpu_test PRIVATE foothill_objects test_support)
target_compile_options(gpu_test PRIVATE -O0)

# With sanitizers they take minutes, so there only `./dev test simulator` builds and runs them.
if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  return()
endif()
target_compile_options(foothill_simulator PRIVATE -O1)

add_executable(gpu_bench ${PROJECT_SOURCE_DIR}/bench/gpu.cc)
target_include_directories(gpu_bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(gpu_bench PRIVATE foothill)
target_compile_options(gpu_bench PRIVATE -O0)
add_dependencies(tests foothill_simulator gpu_test gpu_bench)

function(foothill_test_on_simulator name)
  foothill_test(simulated_gpu.${name} ${ARGN})
  set_property(TEST simulated_gpu.${name} APPEND PROPERTY ENVIRONMENT
    FOOTHILL_ENGINE=cuda FOOTHILL_CUDA_MODULE=$<TARGET_FILE:foothill_simulator>)
endfunction()

# ./dev and check.sh have the same list, and leave none out.
set(kernel_suites Accuracy.*:Layout.*:Hans.*:HansDamage.*:Golden.*)
string(JOIN : slowest Accuracy.Fp32Sweep Accuracy.EveryFp16Input Layout.LargeTensors* Layout.Broadcasts*
  Hans.SizeIs* Hans.TheBound* Hans.CoresFollow* HansDamage.EveryBitOf* HansDamage.AFlippedBit*)
foothill_test_on_simulator(kernels kernel_test --gtest_filter=${kernel_suites}-${slowest})
foothill_test_on_simulator(engine gpu_test --gtest_filter=Gpu*)
foothill_test_on_simulator(fuzz.hans fuzz_hans ${golden_dir} 40)
foothill_test_on_simulator(bench gpu_bench --untimed)
foreach(example hard_shrink swish hans)
  foothill_test_on_simulator(example.${example} example_${example})
endforeach()
foothill_test(simulator gpu_test --gtest_filter=Simulator.*)
foothill_test(cuda_cli ${CMAKE_CURRENT_SOURCE_DIR}/cli_test.sh $<TARGET_FILE:foothill_cli>
  $<TARGET_FILE:foothill_simulator> ${PROJECT_SOURCE_DIR})

foothill_test(gpu.engine gpu_test --gtest_filter=Gpu*)
foothill_test(gpu.kernels kernel_test --gtest_filter=${kernel_suites})
set_tests_properties(gpu.engine gpu.kernels PROPERTIES SKIP_RETURN_CODE 77)
set(module "")
if(TARGET foothill_cuda)
  set(module $<TARGET_FILE:foothill_cuda>)
endif()
set_property(TEST gpu.engine gpu.kernels APPEND PROPERTY ENVIRONMENT
  FOOTHILL_ENGINE=cuda FOOTHILL_CUDA_MODULE=${module})
