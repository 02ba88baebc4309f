# A family of operators is a folder ops/NAME with a schema.ini. tools/generator writes the rest.
find_program(FOOTHILL_GENERATOR_PYTHON NAMES ${Python_EXECUTABLE} python3 REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# A compiler that fused multiplies and adds as it liked could give two copies of a loop different
# bits. Vector types are read as other types throughout.
set(foothill_kernel_options -ffp-contract=off -fno-strict-aliasing)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Unrolling the portable target's loops over 16 lanes would only add build time.
  list(APPEND foothill_kernel_options --param=max-completely-peel-times=8)
  # On AArch64 GCC notes an old change in how functors are passed. None leaves the library.
  list(APPEND foothill_kernel_options -Wno-psabi)
  # These interleave a batch's vectors, which GCC otherwise leaves one after another on x86.
  set(foothill_functor_options -fschedule-insns -fsched-pressure)
endif()

# foothill_generate(OUTPUT FAMILIES...) runs the generator now, and again whenever a schema, the
# list of a family's headers or the generator changes.
function(foothill_generate output)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE patterns)
  file(GLOB headers CONFIGURE_DEPENDS ${patterns})
  file(GLOB generator CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/generator/*.py)
  list(TRANSFORM ARGN APPEND /schema.ini OUTPUT_VARIABLE schemas)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schemas} ${generator})
  execute_process(
    COMMAND ${FOOTHILL_GENERATOR_PYTHON} -B ${PROJECT_SOURCE_DIR}/tools/generator/generate.py ${output} ${ARGN}
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# foothill_add_families(TARGET OUTPUT) adds the families that were generated there, and a unit for
# each file of functors.
function(foothill_add_families target output)
  file(GLOB rows ${output}/src/ops/*/UnifiedSource_*.cc)
  file(GLOB functors ${output}/src/ops/*/*.native.cc)
  target_sources(${target} PRIVATE ${functors})
  # Half of a family's time goes into headers, so a few share a unit.
  set(number 0)
  foreach(family ${rows})
    math(EXPR unit "${number} % 6")
    math(EXPR number "${number} + 1")
    foothill_unit(${target} families_${unit} ${family})
  endforeach()
  set_source_files_properties(${functors} PROPERTIES COMPILE_OPTIONS "${foothill_functor_options}")
  # These mostly check arguments, and should be quick to build again.
  if(CMAKE_BUILD_TYPE STREQUAL Release AND FOOTHILL_UNITS)
    foreach(unit RANGE 5)
      set_source_files_properties(
        ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_UnifiedSource_families_${unit}_cxx.cxx
        PROPERTIES COMPILE_OPTIONS -O2)
    endforeach()
  endif()
endfunction()
