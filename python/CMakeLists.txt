# The package's native module. pip builds it, and puts Foothill's installed tree beside it, in toolkit/.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS)
foothill_unit(_core python src/archives.cc src/arrays.cc src/ascendc.cc src/module.cc src/operators.cc src/torch_tensors.cc)
target_link_libraries(_core PRIVATE foothill foothill_base foothill_os)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/toolkit/lib64)
install(TARGETS _core LIBRARY DESTINATION ${SKBUILD_PLATLIB_DIR}/foothill)
install(CODE "set(library \"$<TARGET_FILE:foothill>\")\nset(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")")
install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/BundleLibraries.cmake)
