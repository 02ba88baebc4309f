# Macros and include folders for the kernels go here, as in:
# add_ops_compile_options(ALL OPTIONS -DNAME=VALUE)

add_kernels_compile()
