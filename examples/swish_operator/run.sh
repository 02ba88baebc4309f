#!/bin/sh
# Builds the operator and its tests into build/, and runs them under the checker. It needs
# GoogleTest: on Debian and Ubuntu, the package libgtest-dev.
set -eu
cd -- "$(dirname -- "$0")"
api=$PWD/build/opp/vendors/customize/op_api
foothill op build . -o build
foothill cc tests/test_aclnn_swish.cpp -std=c++20 -I "$api/include" -L "$api/lib" -Xlinker -rpath -Xlinker "$api/lib" \
  -lcust_opapi -lgtest_main -lgtest -o build/test_aclnn_swish
foothill check -- build/test_aclnn_swish
