# A relocatable tree that can stand in for an Ascend toolkit folder.
include(CMakePackageConfigHelpers)

install(TARGETS foothill EXPORT FoothillTargets LIBRARY DESTINATION lib64)
install(TARGETS foothill_cli RUNTIME DESTINATION bin)
install(DIRECTORY include/ ${generated}/include/ DESTINATION include)
install(FILES cmake/set_env.sh DESTINATION .)
install(FILES LICENSE ${generated}/docs/operator-reference.md DESTINATION share/doc/foothill)
if(NOT TBB_FOUND AND NOT SKBUILD)
  install(TARGETS tbb LIBRARY DESTINATION lib64 NAMELINK_SKIP)
endif()

# Links are relative, and all library names lead to one file, so that runtime state exists once.
function(foothill_install_link path target)
  set(staged ${PROJECT_BINARY_DIR}/links/${path})
  cmake_path(GET staged PARENT_PATH staged_folder)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${staged_folder})
  file(RELATIVE_PATH relative /${folder} /${target})
  if(NOT SKBUILD)
    file(CREATE_LINK ${relative} ${staged} SYMBOLIC)
  # A wheel cannot hold links, so it gets files that lead on, and no second names for folders.
  elseif(path MATCHES "\\.so$")
    file(WRITE ${staged} "INPUT(${relative})\n")
  elseif(path MATCHES "\\.h$")
    file(WRITE ${staged} "#include \"${relative}\"\n")
  elseif(path MATCHES "\\.cmake$")
    file(WRITE ${staged} "include(\${CMAKE_CURRENT_LIST_DIR}/${relative})\n")
  endif()
endfunction()

# The build folder gets these too, so that its `foothill cc` works without an install.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib64)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/links)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(GLOB include_entries ${PROJECT_SOURCE_DIR}/include/* ${generated}/include/*)
foreach(entry ${include_entries})
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
foreach(name ascendcl nnopbase opapi cust_opapi acl_op_compiler runtime ascend_hal
    tiling_api register platform ascendalog c_sec graph_base)
  foothill_install_link(lib64/lib${name}.so lib64/libfoothill.so)
  file(CREATE_LINK libfoothill.so ${PROJECT_BINARY_DIR}/lib64/lib${name}.so SYMBOLIC)
endforeach()

# What `foothill op new` copies.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/foothill)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples/scaled_add ${PROJECT_BINARY_DIR}/share/foothill/scaled_add SYMBOLIC)
install(DIRECTORY examples/scaled_add DESTINATION share/foothill PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)

# One copy of the CMake files for kernels, and a link wherever Ascend's projects look for one.
install(DIRECTORY cmake/toolkit/ DESTINATION share/foothill/cmake FILES_MATCHING PATTERN *.cmake)
install(FILES cmake/toolkit/setenv.bash DESTINATION bin)
install(PROGRAMS cmake/toolkit/msprof DESTINATION bin)
foreach(path tools/tikicpulib/lib/cmake/tikicpulib-config.cmake share/cmake/tikicpulib/tikicpulib-config.cmake
    compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake
    compiler/tikcpp/ascendc_kernel_cmake/ASCConfig.cmake share/cmake/ASC/ASCConfig.cmake)
  cmake_path(GET path FILENAME file)
  foothill_install_link(${path} share/foothill/cmake/${file})
endforeach()
foreach(architecture x86_64 aarch64)
  foothill_install_link(${architecture}-linux/include include)
  foothill_install_link(${architecture}-linux/lib64 lib64)
endforeach()
foothill_install_link(opp/vendors/customize_nn/op_api/include include)
foothill_install_link(opp/vendors/customize_nn/op_api/lib lib64)
file(GLOB operator_headers RELATIVE ${generated}/include/aclnnop ${generated}/include/aclnnop/*.h)
foreach(header ${operator_headers})
  foothill_install_link(include/aclnnop/level2/${header} include/aclnnop/${header})
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ DESTINATION .)

# Not under lib64, where CMake on Debian and Ubuntu does not look.
install(EXPORT FoothillTargets NAMESPACE Foothill:: DESTINATION share/cmake/Foothill)
write_basic_package_version_file(FoothillConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/FoothillConfig.cmake ${PROJECT_BINARY_DIR}/FoothillConfigVersion.cmake
        DESTINATION share/cmake/Foothill)

configure_file(cmake/foothill.pc.in foothill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/foothill.pc DESTINATION lib64/pkgconfig)
