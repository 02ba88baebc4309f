# tikicpulib::SOC, for kernels that ICPU_RUN_KF runs.
get_filename_component(foothill_here "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(foothill_here "${foothill_here}" DIRECTORY)
include("${foothill_here}/FoothillKernels.cmake")

foreach(foothill_soc Ascend910 Ascend910A Ascend910B Ascend910ProA Ascend910ProB Ascend910PremiumA
    Ascend910B1 Ascend910B2 Ascend910B2C Ascend910B3 Ascend910B4 Ascend910_9391 Ascend310P Ascend310P1
    Ascend310P3 Ascend310B1 Ascend310B2 Ascend310B3 Ascend310B4 Ascend950PR Ascend950DT
    ascend910 ascend910B1 ascend310p ascend310B1 ${SOC_VERSION} ${ASCEND_PRODUCT_TYPE} ${product_type})
  if(NOT TARGET tikicpulib::${foothill_soc})
    foothill_interface(tikicpulib::${foothill_soc} ${foothill_soc})
    set_property(TARGET tikicpulib::${foothill_soc} APPEND PROPERTY
      INTERFACE_COMPILE_DEFINITIONS ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1)
    set_property(TARGET tikicpulib::${foothill_soc} PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_17)
    set_property(TARGET tikicpulib::${foothill_soc} PROPERTY INTERFACE_COMPILE_OPTIONS -Wno-unknown-pragmas)
  endif()
endforeach()
