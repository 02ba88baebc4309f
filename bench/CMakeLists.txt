add_library(foothill_bench_archive MODULE archive.cc)
target_link_libraries(foothill_bench_archive PRIVATE foothill)

add_library(foothill_bench_loop MODULE loop.cc)
target_include_directories(foothill_bench_loop PRIVATE ${PROJECT_SOURCE_DIR}/include)
