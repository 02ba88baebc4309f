include("${CMAKE_CURRENT_LIST_DIR}/FoothillTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../../foothill/cmake/FoothillOperators.cmake")
