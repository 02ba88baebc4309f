# foothill_add_operators(NAME FOLDER... [PREFIX DIR] [VENDOR NAME] [SOC NAME] [ONLY TYPE...] [FLAGS FLAG...])
# runs `foothill op build` as a part of the build. Whatever links NAME gets the aclnn headers, the
# vendor's library and libfoothill.
get_filename_component(foothill_here "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(foothill_here "${foothill_here}" DIRECTORY)
include("${foothill_here}/FoothillKernels.cmake")

function(foothill_add_operators name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "PREFIX;VENDOR;SOC" "ONLY;FLAGS")
  if(NOT given_PREFIX)
    set(given_PREFIX "${name}")
  endif()
  get_filename_component(prefix "${given_PREFIX}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT given_VENDOR)
    set(given_VENDOR customize)
  endif()
  set(options -o "${prefix}" --vendor "${given_VENDOR}")
  if(CMAKE_CXX_COMPILER)
    list(APPEND options ${FOOTHILL_COMPILER_OPTION} "${CMAKE_CXX_COMPILER}")
  endif()
  if(given_SOC)
    list(APPEND options --soc "${given_SOC}")
  endif()
  foreach(type ${given_ONLY})
    list(APPEND options --only "${type}")
  endforeach()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
  set(api "${prefix}/opp/vendors/${given_VENDOR}/op_api")
  file(MAKE_DIRECTORY "${api}/include")

  # It runs every time, as it knows best what has changed.
  add_custom_target(${name}_build ALL
    COMMAND "${FOOTHILL_ROOT}/bin/foothill" op build ${given_UNPARSED_ARGUMENTS} ${options} -- ${flags} ${given_FLAGS}
    BYPRODUCTS "${api}/lib/libcust_opapi.so" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  foothill_interface(${name})
  set_property(TARGET ${name} APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${api}/include")
  set_target_properties(${name} PROPERTIES
    INTERFACE_LINK_DIRECTORIES "${api}/lib;${FOOTHILL_ROOT}/lib64"
    INTERFACE_LINK_LIBRARIES "${api}/lib/libcust_opapi.so;${FOOTHILL_ROOT}/lib64/libfoothill.so")
  add_dependencies(${name} ${name}_build)
endfunction()
