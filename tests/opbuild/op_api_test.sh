#!/bin/bash
# usage: op_api_test.sh FOOTHILL SOURCE_DIR
set -uo pipefail
source_dir=$2
PATH=$(dirname "$1"):$PATH
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp -r "$source_dir"/examples/{swish_operator,support.h} .
rm -rf swish_operator/build

# The library's own aclnnSwish would launch no kernel here, so the count shows whose function ran.
expect 0 'aclnnSwish: written by hand.*PASSED  \] 4 tests.*0 errors and 0 warnings in 4 kernel launches' swish_operator/run.sh
cd swish_operator || exit
api=build/opp/vendors/customize/op_api
expect 0 'betaOptional' cat $api/include/aclnn_swish.h

# A wrapper may forward to the generated function, whose name then has Inner in it.
mv op_api/aclnn_swish.cpp .
cat >op_api/wrapper.cpp <<'TEXT'
#include "aclnnInner_swish.h"
#include "aclnn_swish.h"
#include "opdev/common_types.h"
aclnnStatus aclnnSwishGetWorkspaceSize(const aclTensor* self, const aclScalar* beta, aclTensor* out,
                                       uint64_t* bytes, aclOpExecutor** executor) {
  return aclnnInnerSwishGetWorkspaceSize(self, beta ? beta->ToDouble() : 1, out, bytes, executor);
}
aclnnStatus aclnnSwish(void* workspace, uint64_t bytes, aclOpExecutor* executor, aclrtStream stream) {
  return aclnnInnerSwish(workspace, bytes, executor, stream);
}
TEXT
expect 0 'aclnnSwish: written by hand' foothill op build . -o build
expect 0 'PASSED  \] 4 tests.* in 4 kernel launches' foothill check -- build/test_aclnn_swish

echo '#error a mistake' >>op_api/wrapper.cpp
expect 1 'wrapper.cpp:[0-9]+:.*a mistake' foothill op build . -o build

expect 0 'aclnnSwish: 3 kernel instances./' foothill op build . -o build --no-op-api
expect 0 'double .. scale' cat $api/include/aclnn_swish.h

echo 'int aclnnSwish() { return 0; }' >op_api/wrapper.cpp
expect 1 'defines aclnnSwish as a C\+\+ function; declare it extern "C"' foothill op build . -o build

echo '#include "opdev/aicpu/aicpu_task.h"' >op_api/wrapper.cpp
expect 0 'op_api is left out, because it includes "opdev/aicpu/aicpu_task.h"' foothill op build . -o build

# A public header brings the neighbours that it includes.
rm op_api/wrapper.cpp
echo '#include "limits_of_swish.h"' >>op_api/aclnn_swish.h
echo '#define MOST 8' >op_api/limits_of_swish.h
expect 0 '' foothill op build . -o build
expect 0 'define MOST 8' cat $api/include/limits_of_swish.h

# Without op_api/, the function and its header are generated.
rm -r op_api
expect 0 'aclnnSwish: 3 kernel instances' foothill op build . -o build
expect 0 'double .. scale' cat $api/include/aclnn_swish.h

# A tiling function that reads an input's values is never given a tensor that has none.
cp -r "$source_dir/tests/operators" ..
mkdir ../operators/op_api
cat >../operators/op_api/probe.cpp <<'TEXT'
#include "acl/acl.h"
#include "opdev/make_op_executor.h"
OP_TYPE_REGISTER(Accumulate);
extern "C" int aclnnProbe() {
  auto owner = CREATE_EXECUTOR();
  aclOpExecutor* executor = owner.get();
  const aclTensor* x = executor->AllocTensor(op::Shape{2}, ge::DT_FLOAT);
  const aclTensorList* terms = executor->AllocTensorList(&x, 1);
  const int status = ADD_TO_LAUNCHER_LIST_AICORE(Accumulate, OP_INPUT(x, terms, x), OP_OUTPUT(x, x));
  return printf("%d %s\n", status, aclGetRecentErrMsg());
}
TEXT
expect 0 '' foothill op build ../operators -o other --only Accumulate
expect 0 '^161002 .*weights has ValueDepend.*ConvertToTensor' python3 -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1]).aclnnProbe()' \
  other/opp/vendors/customize/op_api/lib/libcust_opapi.so
exit "$failed"
