set(golden_dir ${CMAKE_CURRENT_SOURCE_DIR}/golden)
set(model_seeds ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/model_seeds)
set(small_model ${model_seeds}/small.safetensors)
# A developer's own settings must not reach the tests.
set(clean_settings FOOTHILL_CHECKS= FOOTHILL_CUDA_MODULE= FOOTHILL_CXX= FOOTHILL_ENGINE= FOOTHILL_SOC= FOOTHILL_THREADS= FOOTHILL_DEVICES= ASCEND_RT_VISIBLE_DEVICES= ASCEND_DEVICE_ID=)

add_custom_target(tests)
add_custom_target(fuzzers)

function(foothill_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${clean_settings}")
endfunction()

function(foothill_test_on_aicore name)
  foothill_test(${name} ${ARGN})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT FOOTHILL_ENGINE=aicore)
endfunction()

add_library(test_base INTERFACE)
target_include_directories(test_base INTERFACE .)
target_link_libraries(test_base INTERFACE foothill_internals foothill_accuracy_files foothill_reference_decoder)

add_library(test_support STATIC)
foothill_unit(test_support support support/arrays.cc support/calls.cc support/hans_calls.cc support/main.cc support/variations.cc)
target_link_libraries(test_support PUBLIC test_base GTest::gtest)
# Emulated and sanitized builds try fewer inputs.
if(CMAKE_CROSSCOMPILING)
  set(thinning 32)
elseif(CMAKE_BUILD_TYPE STREQUAL "Release")
  set(thinning 1)
else()
  set(thinning 8)
endif()
target_compile_definitions(test_support PUBLIC FOOTHILL_TEST_THINNING=${thinning}
  FOOTHILL_GOLDEN_DIR="${golden_dir}" FOOTHILL_SMALL_MODEL="${small_model}")

function(foothill_test_program name)
  add_executable(${name})
  foothill_unit(${name} ${name} ${ARGN})
  target_link_libraries(${name} PRIVATE foothill_objects test_support)
  add_dependencies(tests ${name})
endfunction()

foothill_test_program(kernel_test ops/accuracy_test.cc codec/golden_test.cc
  ops/hans_aicore_test.cc codec/hans_damage_test.cc codec/hans_test.cc ops/layout_test.cc ops/lines_test.cc
  ops/products_test.cc archive/golden_test.cc)
foothill_test_program(archive_test archive/damage_test.cc archive/formats_test.cc archive/round_trip_test.cc
  archive/version_2_test.cc)
foothill_test_program(runtime_test runtime/concurrency_test.cc runtime/descriptor_test.cc
  runtime/device_test.cc runtime/memory_test.cc runtime/stream_test.cc runtime/callback_test.cc
  runtime/capture_test.cc runtime/team_test.cc runtime/virtual_memory_test.cc)
foothill_test_program(host_test base/base_test.cc accuracy/runner_test.cc plan/validation_test.cc
  plan/l0op_test.cc plan/plan_test.cc ops/bad_arguments_test.cc ops/ggml_habits_test.cc)
set(sample ${CMAKE_CURRENT_BINARY_DIR}/sample)
foothill_generate(${sample} ${CMAKE_CURRENT_SOURCE_DIR}/plan/ops/sample)
file(REMOVE ${sample}/src/ops/operators.h)  # which would hide the library's own
target_sources(host_test PRIVATE ${sample}/src/ops/sample/UnifiedSource_sample.cc)
target_include_directories(host_test PRIVATE plan ${sample}/src ${sample}/include)
foothill_test_program(aicore_test aicore/arithmetic_test.cc aicore/checks_test.cc aicore/coverage_test.cc
  aicore/grid_test.cc aicore/guards_test.cc aicore/language_test.cc aicore/library_test.cc
  aicore/indexes_test.cc aicore/library_tiling_test.cc aicore/movement_test.cc aicore/sort_test.cc aicore/tiling_test.cc
  aicore/waivers_test.cc aicore/device_rules_test.cc aicore/timeline_test.cc)
target_link_libraries(aicore_test PRIVATE nlohmann_json::nlohmann_json)
foothill_test_program(cube_test aicore/cube_test.cc aicore/cube_rules_test.cc aicore/matmul_test.cc)
# These do little work of their own, and take four times as long to build when optimised.
foreach(program aicore_test cube_test host_test runtime_test)
  target_compile_options(${program} PRIVATE -O0)
endforeach()
foothill_test_program(allocation_test plan/allocation_test.cc)
foothill_test_program(huge_test ops/huge_test.cc)

# The kernel suites are separate tests, to run side by side; the last takes any that is not named.
set(named_suites HansKernels.*:)
foreach(suite Accuracy Layout Hans HansDamage Products)
  foothill_test(kernel.${suite} kernel_test --gtest_filter=${suite}.*)
  set_tests_properties(kernel.${suite} PROPERTIES LABELS kernel)
  string(APPEND named_suites ${suite}.*:)
endforeach()
foothill_test(kernel.others kernel_test --gtest_filter=-${named_suites})
set_tests_properties(kernel.others PROPERTIES LABELS kernel)
foothill_test(runtime runtime_test)
foothill_test(host host_test)
foothill_test(allocation allocation_test)
foothill_test(archive archive_test)
foothill_test(aicore aicore_test)
foothill_test(cube cube_test)
foothill_test_on_aicore(on_aicore.Accuracy kernel_test --gtest_filter=Accuracy.*)
foothill_test_on_aicore(on_aicore.Layout kernel_test --gtest_filter=Layout.*)
foothill_test_on_aicore(on_aicore.host host_test)
foothill_test(aicore.HansKernels kernel_test --gtest_filter=HansKernels.*)
foothill_test_on_aicore(on_aicore.HansCalls kernel_test
  --gtest_filter=HansDamage.Swapped*:HansDamage.Buffers*:HansDamage.TheWrong*:Hans.EveryTensor*)

add_library(fuzz_mutator OBJECT EXCLUDE_FROM_ALL fuzz/mutate.cc)
target_link_libraries(fuzz_mutator PRIVATE test_base)
function(foothill_fuzz_target name seeds)
  add_executable(fuzz_${name} fuzz/${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE foothill_objects test_base)
  add_dependencies(fuzzers fuzz_${name})
  if(FOOTHILL_LIBFUZZER)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_mutator)
    foothill_test(fuzz.${name} fuzz_${name} ${seeds})
  endif()
endfunction()
foothill_fuzz_target(hans ${golden_dir})
foothill_fuzz_target(archive ${golden_dir}_fh)
target_compile_definitions(fuzz_archive PRIVATE FOOTHILL_GOLDEN_DIR="${golden_dir}")
foothill_fuzz_target(manifest ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/manifest_seeds)
foothill_fuzz_target(cases ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/case_seeds)
foothill_fuzz_target(model_files ${model_seeds})
foothill_fuzz_target(rewriter ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/rewriter_seeds)
target_link_libraries(fuzz_rewriter PRIVATE foothill_opbuild)
foothill_fuzz_target(project ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/project_seeds)
target_link_libraries(fuzz_project PRIVATE foothill_toolkit)
foothill_fuzz_target(branches ${golden_dir})
add_dependencies(tests fuzzers)

foreach(example hard_shrink swish hans)
  foothill_test(example.${example} example_${example})
  foothill_test_on_aicore(on_aicore.${example} example_${example})
  add_dependencies(tests example_${example})
endforeach()

add_dependencies(tests foothill_demo)
foothill_test(cli ${CMAKE_CURRENT_SOURCE_DIR}/cli/cli_test.sh $<TARGET_FILE:foothill_cli>
  $<TARGET_FILE:foothill_demo> ${small_model} ${PROJECT_SOURCE_DIR}/docs/operators.md)

foothill_test(files ${CMAKE_CURRENT_SOURCE_DIR}/compress/files_test.sh $<TARGET_FILE:foothill_cli> ${PROJECT_SOURCE_DIR})

if(CMAKE_BUILD_TYPE STREQUAL "Release")
  foothill_test(demo ${PROJECT_SOURCE_DIR}/demo/tour.sh $<TARGET_FILE_DIR:foothill_demo>)
  # A sanitized library cannot be linked by the plain build lines that this tries.
  foothill_test(install ${CMAKE_CURRENT_SOURCE_DIR}/install/run.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  foothill_test(install.kernels ${CMAKE_CURRENT_SOURCE_DIR}/install/kernels.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  foothill_test(op ${CMAKE_CURRENT_SOURCE_DIR}/opbuild/op_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  foothill_test(toolkit ${CMAKE_CURRENT_SOURCE_DIR}/toolkit/toolkit_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  foreach(script cc/cc cc/dialect cc/kernel_types check/check check/endings check/rules cli/signals opbuild/op_api docs)
    cmake_path(GET script FILENAME name)
    foothill_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh $<TARGET_FILE:foothill_cli> ${PROJECT_SOURCE_DIR})
  endforeach()
  add_executable(beside_tbb runtime/beside_tbb.cc)
  target_link_libraries(beside_tbb PRIVATE foothill_internals ${CMAKE_DL_LIBS})
  add_dependencies(tests beside_tbb)
  foreach(when before after)
    foothill_test(beside_tbb.${when} beside_tbb $<TARGET_FILE:foothill> ${when})
    set_tests_properties(beside_tbb.${when} PROPERTIES PASS_REGULAR_EXPRESSION "^1\n$")
  endforeach()
  # Only so that clang-tidy finds its flags.
  add_executable(from_c install/from_c.c)
  target_link_libraries(from_c PRIVATE foothill ${CMAKE_DL_LIBS})
  add_executable(by_name toolkit/by_name.cpp)
  target_link_libraries(by_name PRIVATE foothill)
endif()

add_subdirectory(engines/cuda)
add_subdirectory(hccl)
