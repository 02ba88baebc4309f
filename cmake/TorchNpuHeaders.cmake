# The torch-npu wheel has copies of Ascend's headers, whose licence forbids their use here. This
# folder goes before the wheel's on the include path, and has a header at each of their paths. Where
# the wheel is not on that path, each passes the search on.
set(folder include/before_torch_npu)

# foothill_shadow(PATH [OURS]). Without a header of ours, it refuses by name.
function(foothill_shadow path)
  cmake_path(GET path PARENT_PATH parent)
  file(RELATIVE_PATH up /${folder}/${parent} /include)
  set(body "#error \"${path} is not built in Foothill\"")
  if(ARGN)
    set(body "#include \"${up}/${ARGN}\"\n#include \"${up}/foothill/torch_npu_types.h\"")
  endif()
  file(WRITE ${staging}/${folder}/${path} "#pragma GCC system_header
#if __has_include(<torch_npu/csrc/core/npu/NPUStream.h>)\n${body}\n#else\n#include_next <${path}>\n#endif\n")
endfunction()

foreach(prefix "" third_party/acl/inc/)
  foreach(name acl acl_base acl_mdl acl_op acl_op_compiler acl_options acl_rt error_codes/rt_error_codes)
    foothill_shadow(${prefix}acl/${name}.h acl/${name}.h)
  endforeach()
  foreach(name acl_base_mdl acl_base_rt acl_prof acl_rt_api)
    foothill_shadow(${prefix}acl/${name}.h acl/acl.h)
  endforeach()
  foreach(name ge_error_codes operator tensor types)
    foothill_shadow(${prefix}graph/${name}.h ascendc/graph/${name}.h)
  endforeach()
  foreach(name acl/acl_dump acl/acl_platform acl/acl_rt_allocator acl/acl_rt_memory_soma acl/acl_tdt acl/acl_tdt_queue
      acl/error_codes/ge_error_codes acl/ops/acl_cblas acl/super_kernel ge/ge_api ge/ge_api_error_codes ge/ge_api_types
      ge/ge_error_codes ge/ge_ir_build graph/ascend_string graph/attr_value graph/c_types graph/gnode graph/graph
      graph/inference_context graph/operator_factory graph/operator_reg graph/resource_context)
    foothill_shadow(${prefix}${name}.h)
  endforeach()
endforeach()
foreach(name hccl/hccl.h hccl/hccl_types.h)
  foothill_shadow(${name} ${name})
  foothill_shadow(third_party/hccl/inc/${name} ${name})
endforeach()
