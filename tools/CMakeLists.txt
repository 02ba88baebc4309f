# The foothill command. None of this is part of the library.
add_library(foothill_tool_headers INTERFACE)
target_include_directories(foothill_tool_headers INTERFACE . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(foothill_tool_headers INTERFACE fmt::fmt)

add_library(foothill_os STATIC)
foothill_folder(foothill_os os)
target_link_libraries(foothill_os PUBLIC foothill_tool_headers Threads::Threads)

add_library(foothill_accuracy STATIC accuracy/case_file.cc)
foothill_folder(foothill_accuracy accuracy EXCEPT accuracy/case_file.cc)
target_link_libraries(foothill_accuracy PUBLIC foothill_tool_headers PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(accuracy/case_file.cc PROPERTIES COMPILE_OPTIONS -O0)

add_library(foothill_cc STATIC)
foothill_folder(foothill_cc cc)
target_link_libraries(foothill_cc PUBLIC foothill_os PRIVATE foothill_packers)

add_library(foothill_opbuild STATIC)
foothill_folder(foothill_opbuild opbuild EXCEPT opbuild/bootstrap.cc)
target_link_libraries(foothill_opbuild PUBLIC foothill_cc ${CMAKE_DL_LIBS} PRIVATE foothill_packers)
target_compile_options(foothill_opbuild PRIVATE -O0)

add_executable(foothill_op_bootstrap opbuild/bootstrap.cc)
target_link_libraries(foothill_op_bootstrap PRIVATE foothill_opbuild foothill_base)
target_compile_options(foothill_op_bootstrap PRIVATE -O0)
set_target_properties(foothill_op_bootstrap PROPERTIES ENABLE_EXPORTS ON
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(foothill_cli)
foreach(folder check compress cli)
  foothill_folder(foothill_cli ${folder})
endforeach()
target_link_libraries(foothill_cli PRIVATE foothill_accuracy foothill foothill_base foothill_opbuild CLI11::CLI11
  nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(foothill_cli PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and these libraries take long to optimise.
target_compile_options(foothill_cli PRIVATE -O0)
set_target_properties(foothill_cli PROPERTIES OUTPUT_NAME foothill INSTALL_RPATH $ORIGIN/../lib64)
