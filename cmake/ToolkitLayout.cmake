# The paths at which Ascend's projects expect a header, a library, a program or a CMake file. Each
# is a relative link, and all library names lead to one file, so that runtime state exists once.
set(staging ${PROJECT_BINARY_DIR}/links)
file(REMOVE_RECURSE ${staging})

# foothill_link(TARGET PATH...). The list is for `foothill env`, which makes a tree of the links
# where the install is a wheel, or is read-only.
function(foothill_link target)
  foreach(path ${ARGN})
    cmake_path(GET path PARENT_PATH folder)
    file(RELATIVE_PATH relative /${folder} /${target})
    file(APPEND ${staging}/share/foothill/links.txt "${path} ${relative}\n")
    if(NOT SKBUILD)
      file(MAKE_DIRECTORY ${staging}/${folder})
      file(CREATE_LINK ${relative} ${staging}/${path} SYMBOLIC)
    # A wheel cannot hold links, so it gets files that lead on, and no second names for folders.
    elseif(path MATCHES "\\.so$")
      file(WRITE ${staging}/${path} "INPUT(${relative})\n")
    elseif(path MATCHES "\\.h$")
      file(WRITE ${staging}/${path} "#include \"${relative}\"\n")
    elseif(path MATCHES "\\.cmake$")
      file(WRITE ${staging}/${path} "include(\${CMAKE_CURRENT_LIST_DIR}/${relative})\n")
    endif()
  endforeach()
endfunction()

# Libraries
foreach(name ascendcl nnopbase opapi cust_opapi acl_op_compiler runtime ascend_hal tiling_api register platform
    ascendalog c_sec graph graph_base exe_graph rt2_registry mmpa profapi error_manager ascend_dump acl_tdt_channel
    runtime_camodel npu_drv_camodel pem_davinci)
  foothill_link(lib64/libfoothill.so lib64/lib${name}.so opp/built-in/op_api/lib/lib${name}.so)
  if(NOT name STREQUAL cust_opapi)
    foothill_link(lib64/libfoothill.so lib64/stub/lib${name}.so)
  endif()
  file(CREATE_LINK libfoothill.so ${PROJECT_BINARY_DIR}/lib64/lib${name}.so SYMBOLIC)
endforeach()
foothill_link(lib64/libfoothill.so opp/built-in/op_api/lib/libfoothill.so lib64/stub/libfoothill.so)
foothill_link(opp/built-in/op_api/lib opp/vendors/customize_nn/op_api/lib)
foothill_link(lib64/libhccl.so lib64/libhcomm.so)
foothill_link(lib64 devlib)
# What this archive holds on Ascend is in libfoothill.
file(WRITE ${staging}/lib64/libascendc_runtime.a "!<arch>\n")

# Headers
foreach(part runtime atc acllib fwkacllib compiler toolkit)
  foothill_link(include ${part}/include)
  foothill_link(lib64 ${part}/lib64)
endforeach()
foothill_link(include opp/vendors/customize_nn/op_api/include)
foothill_link(include/ascendc compiler/tikcpp/tikcfw tools/tikcpp/tikcfw tools/tikicpulib/lib/include)
foreach(name exe_graph graph register tiling securec.h)
  foothill_link(include/ascendc/${name} include/${name})
endforeach()
file(GLOB operator_headers RELATIVE ${generated}/include/aclnnop ${generated}/include/aclnnop/*.h)
foreach(header ${operator_headers})
  foothill_link(include/aclnnop/${header} include/aclnnop/level2/${header})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/TorchNpuHeaders.cmake)

# Programs
foothill_link(bin/foothill bin/atc bin/bisheng bin/ccec bin/msopgen bin/npu-smi bin/opc toolkit/tools/opbuild/op_build
  tools/opbuild/op_build)
foothill_link(bin compiler/bin compiler/ccec_compiler/bin tools/ccec_compiler/bin tools/bisheng_compiler/bin
  python/site-packages/bin)
foothill_link(bin/msprof tools/profiler/bin/msprof)

# CMake files
foreach(path tools/tikicpulib/lib/cmake/tikicpulib-config.cmake share/cmake/tikicpulib/tikicpulib-config.cmake
    toolkit/tools/tikicpulib/lib/cmake/tikicpulib-config.cmake
    compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake
    ascendc_devkit/tikcpp/samples/cmake/ascendc.cmake
    compiler/tikcpp/ascendc_kernel_cmake/ASCConfig.cmake share/cmake/ASC/ASCConfig.cmake)
  cmake_path(GET path FILENAME file)
  foothill_link(share/foothill/cmake/${file} ${path})
endforeach()

# Scripts read the toolkit's version, and a product's family.
file(WRITE ${staging}/share/foothill/version.info "Version=${foothill_cann_version}\nfoothill_version=${PROJECT_VERSION}\n")
foothill_link(share/foothill/version.info version.info compiler/version.info runtime/version.info
  toolkit/version.info opp/version.info)
foreach(product 910B1:910B 910B2:910B 910B3:910B 910B4:910B 910_93:910_93 950PR:950 950DT:950 310P3:310P 910A:910
    310B1:310B)
  string(REGEX MATCH "(.*):(.*)" product ${product})
  file(WRITE ${staging}/share/foothill/data/platform_config/Ascend${CMAKE_MATCH_1}.ini
    "[version]\nSoC_version=Ascend${CMAKE_MATCH_1}\nShort_SoC_version=Ascend${CMAKE_MATCH_2}\n")
endforeach()
foothill_link(share/foothill/data compiler/data)

foreach(architecture x86_64 aarch64)
  foothill_link(include ${architecture}-linux/include)
  foothill_link(lib64 ${architecture}-linux/lib64 ${architecture}-linux/devlib)
  foothill_link(bin ${architecture}-linux/bin ${architecture}-linux/ccec_compiler/bin)
  foothill_link(share/foothill/data ${architecture}-linux/data)
  foothill_link(compiler/tikcpp ${architecture}-linux/tikcpp)
endforeach()
install(DIRECTORY ${staging}/ DESTINATION .)
