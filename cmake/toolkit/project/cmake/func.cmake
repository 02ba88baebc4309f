# A project may bring its own op_kernel/CMakeLists.txt, which calls these. The top CMakeLists.txt
# has set up the kernels' library already, so only the options count.
function(add_ops_compile_options)
  npu_op_kernel_options(${ARGN})
endfunction()

function(add_kernels_compile)
endfunction()
