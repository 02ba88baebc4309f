add_library(foothill_bench_loop MODULE loop.cc)
target_include_directories(foothill_bench_loop PRIVATE ${PROJECT_SOURCE_DIR}/include)
