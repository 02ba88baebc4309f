#!/bin/sh
# Builds the operator and main.cpp into build/, and runs them under the checker.
set -eu
cd -- "$(dirname -- "$0")"
api=$PWD/build/opp/vendors/customize/op_api
foothill op build . -o build
foothill cc main.cpp -I "$api/include" -L "$api/lib" -Xlinker -rpath -Xlinker "$api/lib" -lcust_opapi -o build/main
foothill check -- build/main
