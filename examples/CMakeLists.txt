# Builds within Foothill's tree, or on its own against an installed one:
#   cmake -S examples -B /tmp/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/examples
cmake_minimum_required(VERSION 3.16)
project(FoothillExamples LANGUAGES CXX)

if(NOT TARGET Foothill::foothill)
  find_package(Foothill REQUIRED)
endif()

foreach(example hard_shrink swish hans)
  add_executable(example_${example} ${example}.cpp)
  target_compile_features(example_${example} PRIVATE cxx_std_17)
  target_link_libraries(example_${example} PRIVATE Foothill::foothill)
endforeach()
