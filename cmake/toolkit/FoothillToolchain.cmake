# The toolkit's environment names this file in CMAKE_TOOLCHAIN_FILE, so CMake reads it before any
# project. It chooses no compiler. It only mends what an Ascend project assumes of its machine.
get_filename_component(foothill_toolkit "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# Presets and defaults name the place of the toolkit on their author's machine.
if(NOT EXISTS "${ASCEND_CANN_PACKAGE_PATH}")
  if(ASCEND_CANN_PACKAGE_PATH)
    message(STATUS "Foothill stands in for ${ASCEND_CANN_PACKAGE_PATH}, which does not exist")
  endif()
  set(ASCEND_CANN_PACKAGE_PATH "${foothill_toolkit}" CACHE PATH "The Ascend toolkit" FORCE)
  mark_as_advanced(ASCEND_CANN_PACKAGE_PATH)
endif()

# An operator project runs these scripts, but copies of it often lose their permissions.
if(EXISTS "${CMAKE_SOURCE_DIR}/cmake/util/gen_ops_filter.sh")
  execute_process(COMMAND chmod u+x gen_ops_filter.sh makeself/makeself.sh
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}/cmake/util" ERROR_QUIET)
endif()
unset(foothill_toolkit)
