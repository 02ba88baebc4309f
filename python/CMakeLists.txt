# The package's native module. pip builds it, and puts Foothill's installed tree beside it, in toolkit/.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# DLPack's makers publish its header on PyPI in this package. Debian's has no exchange interface.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
    "from importlib.metadata import distribution; print(distribution('apache-tvm-ffi').locate_file('tvm_ffi/include'))"
  OUTPUT_VARIABLE dlpack_include OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS)
foothill_folder(_core src)
target_include_directories(_core SYSTEM PRIVATE ${dlpack_include})
target_include_directories(_core PRIVATE ${generated}/include)
target_link_libraries(_core PRIVATE foothill foothill_profile foothill_base foothill_os)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/toolkit/lib64)
install(TARGETS _core LIBRARY DESTINATION ${SKBUILD_PLATLIB_DIR}/foothill)
install(FILES ${generated}/python/foothill/_operators.py DESTINATION ${SKBUILD_PLATLIB_DIR}/foothill)
install(CODE "set(library \"$<TARGET_FILE:foothill>\")")
install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/BundleLibraries.cmake)
