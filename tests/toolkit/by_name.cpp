// Calls the operator Twin, which is z = x + alpha * y, through the aclop functions.
#include <acl/acl.h>
#include <acl/acl_op_compiler.h>

#include <cstdio>

int main(int argc, char** argv) {
  const int64_t count = 3;
  float values[3][3] = {{1, 2, 3}, {10, 20, 30}, {}};
  void* memory[3] = {};
  aclTensorDesc* descs[3] = {};
  aclDataBuffer* buffers[3] = {};
  aclrtSetDevice(0);
  for (int i = 0; i < 3; ++i) {
    aclrtMalloc(&memory[i], sizeof values[i], ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(memory[i], sizeof values[i], values[i], sizeof values[i],
                ACL_MEMCPY_HOST_TO_DEVICE);
    descs[i] = aclCreateTensorDesc(ACL_FLOAT, 1, &count, ACL_FORMAT_ND);
    buffers[i] = aclCreateDataBuffer(memory[i], sizeof values[i]);
  }
  const auto run = [&](const aclopAttr* attr) {
    const aclError status = aclopCompileAndExecute(argc > 1 ? argv[1] : "Twin", 2, descs, buffers,
                                                   1, descs + 2, buffers + 2, attr, ACL_ENGINE_SYS,
                                                   ACL_COMPILE_SYS, nullptr, nullptr);
    if (status != ACL_SUCCESS) return std::printf("%d %s\n", status, aclGetRecentErrMsg());
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(values[2], sizeof values[2], memory[2], sizeof values[2],
                ACL_MEMCPY_DEVICE_TO_HOST);
    return std::printf("%g %g %g\n", values[2][0], values[2][1], values[2][2]);
  };
  aclopAttr* attr = aclopCreateAttr();
  run(nullptr);
  aclopSetAttrFloat(attr, "alpha", 0.5F);
  run(attr);
  aclopSetAttrInt(attr, "alpha", 2);
  run(attr);
  aclUpdateDataBuffer(buffers[1], memory[1], 8);
  run(nullptr);
  aclopDestroyAttr(attr);
}
