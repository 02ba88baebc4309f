#!/bin/bash
# Uses an install as Ascend's projects use a toolkit.
# usage: toolkit_test.sh SOURCE_DIR BUILD_DIR
# shellcheck disable=SC2317,SC2016 # expect calls the functions, and inner shells expand their own text
set -uo pipefail
source_dir=$1
# shellcheck source=tests/support/expect.sh
source "$source_dir/tests/support/expect.sh"
work=$(realpath "$(mktemp -d)")
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work" || exit
export XDG_DATA_HOME=$work/data
unset CMAKE_TOOLCHAIN_FILE ASCEND_CUSTOM_OPP_PATH
cmake --install "$2" --prefix toolkit >/dev/null
cp -a toolkit "it's a wheel"
# shellcheck source=/dev/null
source toolkit/set_env.sh

# The environment, and the tree that it leads to.
expect 0 '^$' find toolkit -xtype l
expect 0 "^$PATH$" foothill run -- printenv PATH
expect 0 '^mine$' env CMAKE_TOOLCHAIN_FILE=mine foothill run -- printenv CMAKE_TOOLCHAIN_FILE
expect 7 '' foothill run -- sh -c 'exit 7'
expect 0 '^910B3$' sh -c 'FOOTHILL_SOC=Ascend910B3 npu-smi info | awk "NR == 7 {print \$3}"'
expect 0 'Foothill.*No running processes found in NPU 1' env FOOTHILL_DEVICES=2 npu-smi info
expect 2 'no other part' npu-smi set -t reset
expect 0 'Short_SoC_version=Ascend910B$' python3 -c 'import ctypes, os
name = ctypes.create_string_buffer(32)
assert ctypes.CDLL("libruntime.so").rtGetSocVersion(name, 32) == 0
print(open(os.environ["ASCEND_HOME_DIR"] + f"/compiler/data/platform_config/{name.value.decode()}.ini").read())'
mkdir hard_coded
printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(p NONE)' 'include(${ASCEND_CANN_PACKAGE_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)' >hard_coded/CMakeLists.txt
expect 0 'Foothill stands in for /no/Ascend' cmake -S hard_coded -B hard_coded -G Ninja -DASCEND_CANN_PACKAGE_PATH=/no/Ascend

# Ascend's compiler, and the programs that run what it builds.
expect 0 '^$' bisheng -xcce --cce-aicore-arch=dav-c220-vec -mllvm -cce-aicore-stack-size=0x8000 --cce-auto-sync \
  -c "$source_dir/examples/kernels/sigmoid.asc" -o sigmoid.o
expect 0 '^$' ccec --cce-fatobj-link sigmoid.o -L"$ASCEND_HOME_DIR/runtime/lib64/stub" -lruntime -lascendcl -o sigmoid
expect 0 'PASS.*1 launch' msprof --application=sigmoid --output ./profile --ai-core=on
expect 0 '"kernels"' cat profile/foothill_profile.json
expect 0 'PASS.*0 errors' mssanitizer -t memcheck ./sigmoid

# msopgen's project builds as it is written, and again with real sources over its own.
seed=$source_dir/tests/fuzz/project_seeds/twin.json
expect 0 '^Wrote' msopgen gen -i "$seed" -c ai_core-Ascend310P1,ai_core-ascend910b -lan cpp -out project
expect 0 'aclnnTwin: ' project/build.sh
expect 0 'x \*/.*yOptional.*double /\* alpha.*aclIntArray\* /\* axes.*char\* /\* mode.*zOut' cat project/build_out/op_api/include/aclnn_twin.h
expect 0 '' foothill op new Twin
cp -r Twin/op_* project
echo 'static_assert(FROM_OPTIONS == 3);' | tee -a Twin/op_kernel/twin.cpp >>project/op_kernel/twin.cpp
echo 'add_ops_compile_options(ALL OPTIONS -DFROM_OPTIONS=3 --cce-auto-sync=off -Werror)
add_ops_compile_options(Twin COMPUTE_UNIT Ascend310B1 OPTIONS -UFROM_OPTIONS)' >project/op_kernel/CMakeLists.txt
expect 0 'Kept project/op_host/twin.cpp' msopgen gen -i "$seed" -c ai_core-Ascend910B1 -out project
expect 0 'aclnnTwin: 2 kernel instances' project/build.sh
expect 2 '"ai_core-gpu".*Ascend910B1' msopgen gen -i "$seed" -c ai_core-gpu
expect 1 'no operator "Other"' msopgen gen -i "$seed" -c ai_core-ascend910b -op Other
expect 1 'twin.cpp": parse error at line' msopgen gen -i Twin/op_host/twin.cpp -c ai_core-ascend910b

# drive VENDOR builds the drivers with the toolkit's folder first, as Ascend's samples do, and runs them.
drive() {
  c++ -std=c++11 Twin/main.cpp -I"$DDK_PATH/runtime/include" -I"$1/op_api/include" -L"$NPU_HOST_LIB" -L"$1/op_api/lib" \
    -lascendcl -lcust_opapi -lnnopbase -o main && foothill check -- ./main && ./by_name
}
driven=' 0 of 100003.*0 errors and 0 warnings.*11 22 33.6 12 18.100000 [^.]*alpha.*100000 [^.]*y has 8 bytes'
expect 0 '^$' foothill cc "$source_dir/tests/toolkit/by_name.cpp" -o by_name
expect 0 '^100024 .*no vendor' ./by_name
expect 1 'no installed package has the operator "Twin"' atc --singleop="$seed" --output=models
expect 0 'SUCCESS' sh -c 'project/build_out/custom_opp_*_"$(uname -m)".run --quiet'
expect 0 "$driven" drive "$ASCEND_OPP_PATH/vendors/customize"
expect 0 'ATC run success' atc --singleop="$seed" --output=models --soc_version=Ascend910B1
expect 0 '^$' c++ "$source_dir/examples/swish.cpp" -Itoolkit/include -Ltoolkit/opp/vendors/customize_nn/op_api/lib -lcust_opapi -o swish

# A project's libraries are ordinary targets, and its program gets them in place of the installed ones.
cp -r Twin targets
sed -i 's/AscendC::Add(z, x, z/AscendC::Sub(z, x, z/' targets/op_kernel/twin.cpp
echo 'int Second(); int first = Second() + FROM_TARGET;' >>targets/op_host/twin.cpp
echo 'int Third(); int Second() { return Third(); }' >targets/second.cpp
echo 'int Third() { return 3; }' >targets/third.cpp
echo 'cmake_minimum_required(VERSION 3.21)
project(p CXX)
set(CMAKE_CXX_FLAGS "-std=c++11 -fPIC -DFROM_OPTIONS=3")
find_package(ASC REQUIRED)
npu_op_package_add(mine LIBRARY api tiling kernels)
npu_op_package(mine TYPE SHARED)
npu_op_code_gen(SRC op_host/twin.cpp PACKAGE mine COMPILE_OPTIONS -include cstdio)
npu_op_library(api ACLNN)
npu_op_library(tiling TILING op_host/twin.cpp)
npu_op_kernel_library(kernels SRC_BASE op_kernel)
add_library(third STATIC third.cpp)
target_sources(tiling PRIVATE second.cpp)
target_compile_options(tiling PRIVATE -DFROM_TARGET=1)
target_link_libraries(tiling PRIVATE third)
add_executable(main main.cpp)
target_link_libraries(main api)' >targets/CMakeLists.txt
expect 0 '' sh -c 'cmake -S targets -B targets/b -G Ninja && cmake --build targets/b && cmake --install targets/b --prefix targets/out'
expect 1 ' [1-9][0-9]* of 100003' targets/b/main
expect 0 '' test -f targets/out/op_api/lib/libcust_opapi.so

# An install without its links stands for a wheel. Its operators go to the user's own tree.
find "it's a wheel" -type l -delete
before=$(find "it's a wheel")
in_wheel() {
  eval "$("./it's a wheel/bin/foothill" env)"
  [[ $ASCEND_HOME_PATH == "$XDG_DATA_HOME"/* ]] && sh project/build_out/custom_opp_*.run && drive "$ASCEND_OPP_PATH/vendors/customize"
}
expect 0 "$driven" in_wheel
expect 0 '' test "$before" = "$(find "it's a wheel")"
rm -r toolkit/opp/vendors/customize

# These are the steps of a project's own cmake/ tree, which ends in a package of separate files.
vendor=$work/packages/vendors/mine
mkdir -p Twin/build_out/{autogen,src} "$vendor"/{op_api/{include,lib},op_impl/ai_core/tbe/op_tiling/lib/linux/any}
host=(c++ -std=c++11 -Wall -Werror -fPIC -shared -D_GLIBCXX_USE_CXX11_ABI=0 -fvisibility=hidden -Itoolkit/include -Ltoolkit/lib64)
tiling=$vendor/op_impl/ai_core/tbe/op_tiling/lib/linux/any/libcust_opmaster_rt2.0.so
printf '#include "register/register.h"\nnamespace domi { REGISTER_CUSTOM_OP("Twin").FrameworkType(TENSORFLOW).OriginOpType("Twin").ParseParamsByOperatorFn(AutoMappingByOpFn); }
#include "tiling/tiling_api.h"\n#include "ascendc/host_api/tiling/template_argument.h"\n' >plugin.cc
expect 0 '^$' "${host[@]}" Twin/op_host/twin.cpp plugin.cc -lexe_graph -lregister -ltiling_api -o "$tiling"
expect 0 '^$' toolkit/toolkit/tools/opbuild/op_build "$tiling" Twin/build_out/autogen
expect 0 '^.Twin.*input1.dtype=float32,float16.*attr_alpha.type=float.*opFile.value=twin' cat Twin/build_out/autogen/aic-ascend910b-ops-info.ini
expect 0 '^$' "${host[@]}" Twin/build_out/autogen/aclnn_twin.cpp -lnnopbase -o "$vendor/op_api/lib/libcust_opapi.so"
cp Twin/build_out/autogen/aclnn_twin.h "$vendor/op_api/include"
cp Twin/op_kernel/* Twin/build_out/src
export ASCEND_CUSTOM_OPP_PATH=$vendor LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$vendor/op_api/lib
expect 1 'no installed package has this build.s kernels of Twin' drive "$vendor"
echo '{"op_type": "Twin", "op_list": [{"bin_filename": "Twin_1", "inputs": [{"dtype": "float32"}, {"dtype": "float32"}], "outputs": [{"dtype": "float32"}]}]}' >param.json
opc=(opc Twin/build_out/src/Twin.py --input_param=param.json --soc_version=Ascend910B1 --output="$vendor/op_impl/ai_core/tbe/kernel/ascend910b/twin")
expect 1 'Twin/op_kernel/twin.cpp:[0-9]+:.*FROM_OPTIONS' "${opc[@]}"
echo 'ALL,,-g;-DFROM_OPTIONS=3' >Twin/build_out/autogen/custom_compile_options.ini
expect 0 '^$' "${opc[@]}"
expect 0 "$driven" drive "$vendor"
exit "$failed"
