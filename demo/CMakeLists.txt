add_executable(foothill_demo)
foothill_unit(foothill_demo demo activations.cc compression.cc data.cc main.cc)
target_include_directories(foothill_demo PRIVATE ${PROJECT_SOURCE_DIR})
# The objects, not the shared library, as its checks use the operator table's references.
target_link_libraries(foothill_demo PRIVATE foothill_objects foothill_accuracy_files)
