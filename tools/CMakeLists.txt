# The foothill command. None of this is part of the library.
add_library(foothill_tool_headers INTERFACE)
target_include_directories(foothill_tool_headers INTERFACE . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(foothill_tool_headers INTERFACE fmt::fmt)

add_library(foothill_os STATIC)
foothill_folder(foothill_os os)
target_link_libraries(foothill_os PUBLIC foothill_tool_headers Threads::Threads)

set(with_json accuracy/case_file.cc accuracy/reports.cc)
add_library(foothill_accuracy STATIC)
foothill_folder(foothill_accuracy accuracy EXCEPT ${with_json})
target_link_libraries(foothill_accuracy PUBLIC foothill_tool_headers)
add_library(foothill_accuracy_files STATIC)
foothill_unit(foothill_accuracy_files accuracy_files ${with_json})
target_link_libraries(foothill_accuracy_files PUBLIC foothill_accuracy PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(foothill_accuracy_files PRIVATE -O0)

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

add_library(foothill_toolkit STATIC)
foothill_folder(foothill_toolkit toolkit)
target_link_libraries(foothill_toolkit PUBLIC foothill_opbuild PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(foothill_toolkit PUBLIC FOOTHILL_VERSION="${PROJECT_VERSION}")
target_compile_options(foothill_toolkit PRIVATE -O0)

add_library(foothill_profile STATIC)
foothill_folder(foothill_profile profile)
target_link_libraries(foothill_profile PUBLIC foothill_tool_headers foothill_base nlohmann_json::nlohmann_json)
target_compile_options(foothill_profile PRIVATE -O1)

add_executable(foothill_cli)
foreach(folder check compress cli)
  foothill_folder(foothill_cli ${folder})
endforeach()
target_link_libraries(foothill_cli PRIVATE foothill_accuracy_files foothill_profile foothill foothill_base foothill_toolkit CLI11::CLI11
  nlohmann_json::nlohmann_json Threads::Threads)
# Nothing here is hot, and these libraries take long to optimise.
target_compile_options(foothill_cli PRIVATE -O0)
set_target_properties(foothill_cli PROPERTIES OUTPUT_NAME foothill INSTALL_RPATH $ORIGIN/../lib64)
