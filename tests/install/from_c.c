/* A C program that loads a second name of the library at run time, as some clients do. It
 * takes the runtime's declarations from the operator's header alone. */
#include <aclnnop/aclnn_sigmoid.h>
#include <dlfcn.h>
#include <string.h>

#define CHECK(call) \
  if ((call) != 0) return __LINE__

int main(void) {
  float values[2] = {0, 1000};
  const int64_t count = 2;
  uint64_t bytes = 0;
  aclOpExecutor* executor = NULL;
  aclnnStatus (*launch)(void*, uint64_t, aclOpExecutor*, aclrtStream) = NULL;
  void* library = dlopen("libopapi.so", RTLD_NOW);
  void* symbol = library == NULL ? NULL : dlsym(library, "aclnnSigmoid");
  aclTensor* tensor =
      aclCreateTensor(&count, 1, ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, &count, 1, values);
  CHECK(symbol == NULL);
  memcpy(&launch, &symbol, sizeof launch);
  CHECK(aclrtSetDevice(0));
  CHECK(aclnnSigmoidGetWorkspaceSize(tensor, tensor, &bytes, &executor));
  CHECK(launch(NULL, bytes, executor, NULL)); /* works only if the runtime exists once */
  CHECK(aclrtSynchronizeStream(NULL));
  return values[0] == 0.5F && values[1] == 1 ? 0 : 1;
}
