# libfoothill_cuda.so, the cuda engine's module. The tests' simulator compiles the same kernels.
set(FOOTHILL_CUDA AUTO CACHE STRING
  "Build the cuda engine's module: ON, OFF, or AUTO for a native release build that finds nvcc")

if(FOOTHILL_CUDA STREQUAL AUTO)
  if(CMAKE_CROSSCOMPILING OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
    return()
  endif()
  # pip would make its user wait for a module that a machine without NVIDIA's driver cannot use.
  if(SKBUILD)
    find_program(FOOTHILL_NVIDIA_SMI nvidia-smi)
    if(NOT FOOTHILL_NVIDIA_SMI)
      return()
    endif()
  endif()
  set(if_unusable STATUS)
elseif(FOOTHILL_CUDA)
  set(if_unusable FATAL_ERROR)
else()
  return()
endif()

find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cudart_static)
  message(${if_unusable} "The cuda engine cannot be built: it needs nvcc, of CUDA 12 or later")
  return()
endif()
# Without CMake's own support for the language, which adds seconds to every first configure.
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -x cu -std=c++20)
if(NOT FOOTHILL_USABLE_NVCC STREQUAL "${nvcc}")
  # An nvcc is often too old for the system's compiler or its headers.
  file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/empty.cu)
  execute_process(COMMAND ${nvcc} -arch=sm_80 -ptx empty.cu WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    RESULT_VARIABLE failed ERROR_VARIABLE complaint OUTPUT_QUIET)
  if(failed)
    message(${if_unusable} "The cuda engine cannot be built: ${complaint}")
    return()
  endif()
  set(FOOTHILL_USABLE_NVCC "${nvcc}" CACHE INTERNAL "")
endif()

# One pass makes the PTX, and the code for both GPUs comes from that. As on the CPU, no multiply and
# add are fused unless the source says so. -O1 is only for the host's code.
set(nvcc_options -O1 --expt-relaxed-constexpr -fmad=false
  "-gencode=arch=compute_80,code=[sm_80,sm_90,compute_80]"
  -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
  -Werror=cross-execution-space-call -Xcompiler=-fPIC,-fvisibility=hidden,-ffp-contract=off
  -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include)
# A spill only slows a kernel, which is no reason to leave the user of another nvcc with no build.
if(FOOTHILL_TESTS OR FOOTHILL_WERROR)
  list(APPEND nvcc_options -Xptxas=--warning-as-error)
endif()
# Each file of functors is a unit of its own, so that an edit compiles only that one again.
file(GLOB functors ${generated}/src/ops/*/*.cuda.cc)
set(objects "")
foreach(source ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu ${functors})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  cmake_path(GET source STEM stem)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${folder}.${stem}.o)
  add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
    COMMAND ${nvcc} ${nvcc_options} -MD -MF ${object}.d -c ${source} -o ${object}
    COMMENT "Building CUDA object ${folder}.${stem}.o")
  list(APPEND objects ${object})
endforeach()
add_library(foothill_cuda MODULE driver.cc ${PROJECT_SOURCE_DIR}/src/base/half.cc ${objects})
target_include_directories(foothill_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
# So a machine that runs it needs only NVIDIA's driver.
target_link_libraries(foothill_cuda PRIVATE CUDA::cudart_static)
target_link_options(foothill_cuda PRIVATE LINKER:--no-undefined LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Optional, as `./dev demo` builds the rest without it.
install(TARGETS foothill_cuda LIBRARY DESTINATION lib64 OPTIONAL)
