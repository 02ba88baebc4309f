# Each dependency comes from the system if it is there, and else from a pinned commit.
# -DFETCHCONTENT_SOURCE_DIR_<NAME>=DIR takes its source from a local folder, even if it is installed.
include(FetchContent)

# These policies let the variables below override the projects' own options and cache entries.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
set(HWY_ENABLE_CONTRIB OFF)
set(HWY_ENABLE_EXAMPLES OFF)
set(HWY_ENABLE_INSTALL OFF)
set(HWY_ENABLE_TESTS OFF)
set(HWY_FORCE_STATIC_LIBS ON)
set(TBB_STRICT OFF)
set(TBB_TEST OFF)
set(TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH ON)
set(TBBMALLOC_BUILD OFF)
set(BUILD_GMOCK OFF)
set(ZSTD_BUILD_PROGRAMS OFF)
set(ZSTD_BUILD_SHARED OFF)
set(ZSTD_BUILD_TESTS OFF)
set(ZSTD_LEGACY_SUPPORT OFF)

# foothill_require(PACKAGE LEAST_VERSION OWNER/REPOSITORY COMMIT)
macro(foothill_require package version repository commit)
  string(TOUPPER ${package} upper)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper})
    find_package(${package} ${version} CONFIG QUIET)
  endif()
  if(NOT ${package}_FOUND)
    foothill_fetch(${package} ${repository} ${commit})
  endif()
endmacro()

# A fourth argument names the folder that has its CMake project, or is NONE.
function(foothill_fetch package repository commit)
  string(TOUPPER ${package} upper)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper})
    message(NOTICE "${package} is not installed, so its source is fetched from GitHub (${repository}). "
                   "If GitHub is out of reach, docs/install.md gives other ways to build.")
  endif()
  # A SOURCE_SUBDIR that does not exist keeps FetchContent from adding the project itself, which
  # before CMake 3.28 it cannot do without also building and installing all of it.
  FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git
                       GIT_TAG ${commit} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${package})
  string(TOLOWER ${package} lower)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)
    set(system SYSTEM)
  endif()
  set(${lower}_SOURCE_DIR ${${lower}_SOURCE_DIR} PARENT_SCOPE)
  if(NOT "${ARGN}" STREQUAL NONE)
    add_subdirectory(${${lower}_SOURCE_DIR}/${ARGN} ${${lower}_BINARY_DIR} EXCLUDE_FROM_ALL ${system})
  endif()
endfunction()

find_package(Threads REQUIRED)
foothill_require(hwy 1.0.3 google/highway 2607d3b5b0113992fe84d3848859eae13b3b52c1)  # 1.4.0
foothill_require(TBB 2021.5 uxlfoundation/oneTBB 06ce6212da6710f4bb2d20a1904b018aa44069bf)  # 2022.2.0
foothill_require(fmt 8.1 fmtlib/fmt 40626af88bd7df9a5fb80be7b25ac85b122d6c21)  # 11.2.0
foothill_require(CLI11 2.1 CLIUtils/CLI11 4160d259d961cd393fd8d67590a8c7d210207348)  # 2.5.0
foothill_require(nlohmann_json 3.10 nlohmann/json bc889afb4c5bf1c0d8ee29ef35eaaf4c8bef8a5d)  # 3.11.2
# Not every system has CMake files for these two. xxHash is used as a header alone.
add_library(foothill_packers INTERFACE)
find_path(FOOTHILL_ZSTD_INCLUDE zstd.h)
find_library(FOOTHILL_ZSTD_LIBRARY zstd)
if(FOOTHILL_ZSTD_INCLUDE AND FOOTHILL_ZSTD_LIBRARY AND NOT FETCHCONTENT_SOURCE_DIR_ZSTD)
  target_include_directories(foothill_packers SYSTEM INTERFACE ${FOOTHILL_ZSTD_INCLUDE})
  target_link_libraries(foothill_packers INTERFACE ${FOOTHILL_ZSTD_LIBRARY})
else()
  foothill_fetch(zstd facebook/zstd 794ea1b0afca0f020f4e57b6732332231fb23c70 build/cmake)  # 1.5.6
  target_include_directories(foothill_packers SYSTEM INTERFACE ${zstd_SOURCE_DIR}/lib)
  target_link_libraries(foothill_packers INTERFACE libzstd_static)
endif()
find_path(FOOTHILL_XXHASH_INCLUDE xxhash.h)
if(FOOTHILL_XXHASH_INCLUDE AND NOT FETCHCONTENT_SOURCE_DIR_XXHASH)
  target_include_directories(foothill_packers SYSTEM INTERFACE ${FOOTHILL_XXHASH_INCLUDE})
else()
  foothill_fetch(xxHash Cyan4973/xxHash bbb27a5efb85b92a0486cf361a8635715a53f6ba NONE)  # 0.8.2
  target_include_directories(foothill_packers SYSTEM INTERFACE ${xxhash_SOURCE_DIR})
endif()
string(COMPARE NOTEQUAL "${CMAKE_CROSSCOMPILING}" TRUE is_native_build)
option(FOOTHILL_GLOO "Build HCCL's connections on Gloo; without it, HCCL makes no communicator" ${is_native_build})
if(FOOTHILL_GLOO)
  foothill_require(Gloo 0.5 pytorch/gloo 70dc360272dfc57e3617184c78ff9b06f8cd4757)  # April 2026
endif()
if(FOOTHILL_TESTS)
  foothill_require(GTest 1.11 google/googletest 52eb8108c5bdec04579160ae17225d66034bd723)  # 1.17.0
endif()

# The kernels keep vectors in arrays and need at least 16 bytes in each. That rules out SVE, where
# NEON serves instead, and the one-lane scalar target, which Highway would pick over its emulated
# 128-bit one for GCC before 12.3, because of bugs seen on 32-bit machines. The other targets left
# out would add build time and no speed.
add_library(foothill_highway INTERFACE)
target_link_libraries(foothill_highway INTERFACE $<IF:$<TARGET_EXISTS:hwy::hwy>,hwy::hwy,hwy>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(foothill_simd_definitions HWY_COMPILE_ONLY_STATIC)
  if(hwy_FOUND AND hwy_VERSION VERSION_LESS 1.1)
    # There NEON vectors are declared with this extension, and GCC cannot inline their constructors
    # into std::array's without it. Nothing uses its instructions, so any AArch64 CPU will do.
    target_compile_options(foothill_highway INTERFACE -march=armv8-a+crypto)
  endif()
elseif(CMAKE_BUILD_TYPE MATCHES "^(Sanitize|Thread|Fuzz)$")
  # These are slow to build, so they keep only AVX2 and the portable target.
  set(foothill_simd_definitions "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|(HWY_AVX2-1))")
else()
  # In Highway's numbering, every target that is better than AVX3 has a lower bit.
  set(foothill_simd_definitions "HWY_DISABLED_TARGETS=(HWY_SSSE3|(HWY_AVX3-1))")
endif()
target_compile_definitions(foothill_highway INTERFACE HWY_BROKEN_EMU128=0 ${foothill_simd_definitions})
