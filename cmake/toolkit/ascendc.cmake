# ascendc_library and its kin, for the product that SOC_VERSION names.
get_filename_component(foothill_here "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(foothill_here "${foothill_here}" DIRECTORY)
include("${foothill_here}/FoothillKernels.cmake")
include(GNUInstallDirs)

foothill_interface(host_intf_pub ${SOC_VERSION})

function(foothill_kernel_library name type)
  add_library(${name} ${type} ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
    CXX_COMPILER_LAUNCHER "${FOOTHILL_ROOT}/bin/foothill;cc;${FOOTHILL_COMPILER_OPTION}")
  target_compile_features(${name} PRIVATE cxx_std_17)
  # Through the properties, which leaves either form of target_link_libraries to the project.
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES host_intf_pub)
  set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES host_intf_pub)
endfunction()

# ascendc_library(NAME STATIC|SHARED FILES...): whatever links it can include aclrtlaunch_KERNEL.h.
function(ascendc_library name type)
  foothill_kernel_library(${name} ${type} ${ARGN})
  # Scripts look for the library in lib/.
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${CMAKE_BINARY_DIR}/lib"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:${name}>" "${CMAKE_BINARY_DIR}/lib" VERBATIM)
  set(headers "${CMAKE_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${headers}")
  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
  add_custom_target(${name}_launch_headers
    COMMAND "${FOOTHILL_ROOT}/bin/foothill" cc ${FOOTHILL_COMPILER_OPTION} "${CMAKE_CXX_COMPILER}"
      --launch-headers "${headers}/${name}_launches.h" ${flags} "$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>"
      "-I$<JOIN:${includes},;-I>" "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" ${ARGN}
    BYPRODUCTS "${headers}/${name}_launches.h" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(${name} ${name}_launch_headers)
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${headers}>")
  install(TARGETS ${name} LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
  install(DIRECTORY "${headers}" DESTINATION include)
endfunction()

# ascendc_fatbin_library(NAME FILES...): fatbin/NAME/NAME.o, for aclrtBinaryLoadFromFile.
function(ascendc_fatbin_library name)
  foothill_kernel_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .o INSTALL_RPATH "${FOOTHILL_ROOT}/lib64")
  install(TARGETS ${name} LIBRARY DESTINATION fatbin/${name})
endfunction()

function(ascendc_compile_definitions name)
  target_compile_definitions(${name} ${ARGN})
endfunction()

function(ascendc_include_directories name)
  target_include_directories(${name} ${ARGN})
endfunction()

# Options that only Ascend's compiler knows are left out.
function(ascendc_compile_options name)
  list(JOIN ARGN ";" options)
  string(REGEX REPLACE "-mllvm;[^;]*" "" options "${options}")
  list(FILTER options EXCLUDE REGEX "^$|^--cce-|^-forward-options-to-host-compiler$")
  target_compile_options(${name} ${options})
endfunction()
