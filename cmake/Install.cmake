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

# The build folder gets a part of the tree too, so that its `foothill cc` works without an install.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib64)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share/foothill)
file(GLOB include_entries ${PROJECT_SOURCE_DIR}/include/* ${generated}/include/*)
foreach(entry ${include_entries})
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()

# These are what `foothill examples`, `foothill op new` and msopgen copy, and what gdb and a package need.
foreach(path examples cmake/toolkit/project cmake/toolkit/installer.sh cmake/toolkit/gdb_printers.py)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${PROJECT_BINARY_DIR}/share/foothill/${name} SYMBOLIC)
  if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${path})
    install(DIRECTORY ${path} DESTINATION share/foothill
      PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN compile_commands.json EXCLUDE
      PATTERN *.so EXCLUDE PATTERN .* EXCLUDE)
  else()
    install(FILES ${path} DESTINATION share/foothill)
  endif()
endforeach()

install(DIRECTORY cmake/toolkit/ DESTINATION share/foothill/cmake FILES_MATCHING PATTERN *.cmake PATTERN project EXCLUDE)
install(FILES cmake/toolkit/setenv.bash DESTINATION bin)
install(PROGRAMS cmake/toolkit/msprof cmake/toolkit/mssanitizer DESTINATION bin)
include(cmake/ToolkitLayout.cmake)

# Not under lib64, where CMake on Debian and Ubuntu does not look.
install(EXPORT FoothillTargets NAMESPACE Foothill:: DESTINATION share/cmake/Foothill)
write_basic_package_version_file(FoothillConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/FoothillConfig.cmake ${PROJECT_BINARY_DIR}/FoothillConfigVersion.cmake
        DESTINATION share/cmake/Foothill)

configure_file(cmake/foothill.pc.in foothill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/foothill.pc DESTINATION lib64/pkgconfig)
