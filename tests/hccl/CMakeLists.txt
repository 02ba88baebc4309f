add_executable(hccl_test main.c ranks.c arguments.c failures.c movement.c order.c reductions.c)
target_compile_definitions(hccl_test PRIVATE _GNU_SOURCE)
target_link_libraries(hccl_test PRIVATE hccl m)
add_dependencies(tests hccl_test)

foothill_test(hccl.without_gloo ${CMAKE_CURRENT_SOURCE_DIR}/without_gloo_test.sh
  $<TARGET_FILE:hccl_test> $<TARGET_FILE:hccl> $<TARGET_FILE:foothill> ${PROJECT_SOURCE_DIR})
if(NOT FOOTHILL_GLOO)
  return()
endif()
foothill_test(hccl ${CMAKE_CURRENT_SOURCE_DIR}/hccl_test.sh
  $<TARGET_FILE:hccl_test> $<TARGET_FILE:foothill_cli> ${PROJECT_SOURCE_DIR})
foothill_test(hccl.machines ${CMAKE_CURRENT_SOURCE_DIR}/machines_test.sh
  $<TARGET_FILE:hccl_test> ${PROJECT_SOURCE_DIR})
set_tests_properties(hccl.machines PROPERTIES SKIP_RETURN_CODE 77)
