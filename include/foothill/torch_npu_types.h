/* The types that torch_npu's headers name, in declarations of features that Foothill lacks. They
 * are only placeholders. */
#ifndef FOOTHILL_TORCH_NPU_TYPES_H_
#define FOOTHILL_TORCH_NPU_TYPES_H_

#include <stddef.h>

#define MAX_MEM_UCE_INFO_ARRAY_SIZE 128

typedef enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL = 0 } aclrtLastErrLevel;

#define FOOTHILL_PLACEHOLDER_ENUM(NAME) typedef enum NAME { NAME##IsNotBuilt } NAME
FOOTHILL_PLACEHOLDER_ENUM(aclCannAttr);
FOOTHILL_PLACEHOLDER_ENUM(aclOpCompileFlag);
FOOTHILL_PLACEHOLDER_ENUM(aclprofAicoreMetrics);
FOOTHILL_PLACEHOLDER_ENUM(aclprofStepTag);
FOOTHILL_PLACEHOLDER_ENUM(aclrtCmoType);
FOOTHILL_PLACEHOLDER_ENUM(aclrtDevAttr);
FOOTHILL_PLACEHOLDER_ENUM(aclrtDevResLimitType);
FOOTHILL_PLACEHOLDER_ENUM(aclrtHostRegisterType);
#undef FOOTHILL_PLACEHOLDER_ENUM

typedef struct aclGraphDumpOption aclGraphDumpOption;
typedef struct aclprofAicoreEvents aclprofAicoreEvents;
typedef struct aclprofConfig aclprofConfig;
typedef struct aclprofStepInfo aclprofStepInfo;
typedef struct aclrtMallocConfig aclrtMallocConfig;
typedef struct aclrtMemcpyBatchAttr aclrtMemcpyBatchAttr;
typedef struct aclrtPtrAttributes aclrtPtrAttributes;
typedef struct aclrtUtilizationInfo aclrtUtilizationInfo;
typedef void* aclrtTaskGrp;

typedef struct aclrtMemUceInfo {
  void* unused;
} aclrtMemUceInfo;

#ifdef __cplusplus
/* It refuses by name. */
extern "C" int aclSetTensorConst(struct aclTensorDesc* desc, void* dataBuffer, size_t length);
#endif

#endif /* FOOTHILL_TORCH_NPU_TYPES_H_ */
