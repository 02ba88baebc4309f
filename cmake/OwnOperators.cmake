# foothill_own_operators(TARGET FOLDERS...) puts the folders' op_host/ and op_kernel/ through the same
# steps as `foothill op build`, and links the result into whatever links TARGET.
function(foothill_own_operators target)
  list(TRANSFORM ARGN APPEND "/op_*/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  separate_arguments(flags UNIX_COMMAND "-g0 ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
  if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
    list(APPEND flags --target=${CMAKE_CXX_COMPILER_TARGET})
  endif()
  set(object ${CMAKE_CURRENT_BINARY_DIR}/own_operators.o)
  # The time goes into the instructions, which are in the library, so -O1 is as quick to run.
  list(TRANSFORM flags REPLACE "^-O[23]$" -O1)
  add_custom_command(OUTPUT ${object}
    COMMAND foothill_op_bootstrap ${object} ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER} ${ARGN} -- ${flags}
    DEPENDS foothill_op_bootstrap ${sources} DEPFILE ${object}.d
    COMMENT "Building Foothill's own Ascend C operators" VERBATIM)
  add_library(foothill_own_operators STATIC ${object})
  set_target_properties(foothill_own_operators PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} INTERFACE foothill_own_operators)

  # Only so that clang-tidy finds their flags.
  add_library(foothill_own_operator_sources OBJECT EXCLUDE_FROM_ALL)
  foothill_unit(foothill_own_operator_sources ascendc ${sources})
  target_include_directories(foothill_own_operator_sources PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/ascendc)
endfunction()
