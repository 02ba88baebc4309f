# Makes ASC a language that project() can enable, for .asc files, and gives the npu_op_ functions.
get_filename_component(foothill_here "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(foothill_here "${foothill_here}" DIRECTORY)
include("${foothill_here}/FoothillOperators.cmake")
include("${foothill_here}/NpuOp.cmake")
list(APPEND CMAKE_MODULE_PATH "${foothill_here}")
