cmake_minimum_required(VERSION 3.22)
project(Foothill VERSION 0.1.0 LANGUAGES C CXX)

option(FOOTHILL_TESTS "Define the tests; the target `tests` builds them" OFF)
option(FOOTHILL_WERROR "Treat warnings in Foothill's own code as errors" OFF)
option(FOOTHILL_LIBFUZZER "Link the fuzz targets with libFuzzer (needs Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_LIBDIR lib64)

include(cmake/Dependencies.cmake)
include(cmake/OwnOperators.cmake)
include(cmake/Units.cmake)
include(cmake/Families.cmake)

# From here on, only Foothill's own code.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib64)
# This is the version of the interface that Foothill follows.
set(foothill_cann_version 8.3.RC1)

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${FOOTHILL_WERROR}>:-Werror>)

file(GLOB families CONFIGURE_DEPENDS src/ops/*/schema.ini)
list(TRANSFORM families REPLACE "/schema.ini$" "")
set(generated ${PROJECT_BINARY_DIR}/generated)
foothill_generate(${generated} ${families})

add_subdirectory(src)
add_subdirectory(src/engines/cuda/device)
add_subdirectory(src/hccl)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(SKBUILD)
  add_subdirectory(python)
elseif(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(demo EXCLUDE_FROM_ALL)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  add_subdirectory(examples EXCLUDE_FROM_ALL)
endif()
if(FOOTHILL_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
