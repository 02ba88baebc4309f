# What the toolkit's CMake files share. They only arrange for `foothill cc` and libfoothill to be used.
get_filename_component(FOOTHILL_ROOT "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(FOOTHILL_ROOT "${FOOTHILL_ROOT}/../../../.." ABSOLUTE)
set(FOOTHILL_ROOT "${FOOTHILL_ROOT}" CACHE INTERNAL "")

# An editor needs this file. CMake leaves the variable empty unless the user has chosen.
if("${CMAKE_EXPORT_COMPILE_COMMANDS}" STREQUAL "")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# The option that names the project's compiler to foothill. A Clang for this machine may take the
# kernels, unless they are for another.
set(FOOTHILL_COMPILER_OPTION --host-compiler CACHE INTERNAL "")
if(CMAKE_CROSSCOMPILING)
  set(FOOTHILL_COMPILER_OPTION --compiler CACHE INTERNAL "")
endif()

# foothill_interface(NAME [SOC]): a target with the headers and the library. It has the folder too,
# as projects link ascendcl, c_sec and others by their bare names. Queued launches point into a
# kernel's library, so dlclose must not unload it.
function(foothill_interface name)
  if(TARGET ${name})
    return()
  endif()
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${FOOTHILL_ROOT}/include;${FOOTHILL_ROOT}/include/ascendc"
    INTERFACE_LINK_OPTIONS "LINKER:-z,nodelete"
    INTERFACE_LINK_DIRECTORIES "${FOOTHILL_ROOT}/lib64"
    INTERFACE_LINK_LIBRARIES "${FOOTHILL_ROOT}/lib64/libfoothill.so")
  if(ARGN)
    set_property(TARGET ${name} PROPERTY INTERFACE_COMPILE_DEFINITIONS "FOOTHILL_BUILD_SOC=\"${ARGN}\"")
  endif()
endfunction()
