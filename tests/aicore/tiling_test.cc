// The figures are worked out by hand from the rules that Ascend's operators document.
#include "foothill/tiling.h"

#include <cmath>

#include "aicore/on_core.h"
#include "base/bytes.h"
#include "foothill/instances.h"
#include "ops/activation/op_kernel/hard_shrink_tiling.h"
#include "ops/activation/op_kernel/swish_tiling.h"
#include "register/op_def_registry.h"

namespace foothill::test {
namespace {

std::string Refusal(const char* type, const std::vector<TensorSpec>& inputs,
                    const std::vector<Attribute>& attributes = {}) {
  try {
    Tile(type, inputs, attributes);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

TEST(Tiling, HardShrinkSplitsEvenlyAndUsesOnlyTheCoresItNeeds) {
  const WithSettings settings(OnSoc("Ascend950PR"));
  const auto split = [](int64_t total) {
    const Tiling tiling = Tile("HardShrink", {{ge::DT_FLOAT, {total}}});
    return std::pair<int64_t, int64_t>(
        LoadAs<hard_shrink_op::TilingData>(tiling.data.data()).blockFactor, tiling.blocks);
  };
  using Split = std::pair<int64_t, int64_t>;
  EXPECT_EQ(split(0), Split(0, 1));
  EXPECT_EQ(split(16), Split(1, 16));
  EXPECT_EQ(split(65), Split(2, 33));
  EXPECT_EQ(split(1 << 20), Split(16384, 64));
  EXPECT_EQ(split(int64_t{1} << 40), Split(int64_t{1} << 34, 64));
}

TEST(Tiling, HardShrinkHasSixInstancesThatFillTheUb) {
  const WithSettings settings(OnSoc("Ascend950PR"));
  struct Case {
    ge::DataType dtype;
    int64_t total;
    int64_t tile;  // 252,928 bytes over an element's share of the buffers, in whole repeats
    std::string instance;
  };
  const Case cases[] = {
      {ge::DT_FLOAT, 1024, 12544, "4 0 0"},   {ge::DT_FLOAT, 1025, 8960, "4 1 0"},
      {ge::DT_FLOAT16, 1024, 24960, "2 0 0"}, {ge::DT_FLOAT16, 1025, 17792, "2 1 0"},
      {ge::DT_BF16, 1024, 12544, "2 0 1"},    {ge::DT_BF16, 1025, 10432, "2 1 1"}};
  for (const Case& each : cases) {
    const Tiling tiling = Tile("HardShrink", {{each.dtype, {1, each.total}}});
    const auto data = LoadAs<hard_shrink_op::TilingData>(tiling.data.data());
    EXPECT_EQ(data.ubFactor, each.tile);
    EXPECT_EQ(data.lambd, 0.5F);
    EXPECT_EQ(tiling.outputs[0].dtype, each.dtype);
    EXPECT_EQ(tiling.outputs[0].shape, (Dims{1, each.total}));
    using hard_shrink_op::kFoothillTplDeclared;
    using hard_shrink_op::kFoothillTplSelected;
    std::string chosen;
    FOOTHILL_WITH_INSTANCE(tiling.key, [&]<class I>(I) {
      chosen +=
          fmt::format("{} {} {}", sizeof(typename I::template Type<0>), I::Value(1), I::Value(2));
    });
    EXPECT_EQ(chosen, each.instance);
  }
}

TEST(Tiling, HardShrinkWarnsOfALambdaThatIsNotFinite) {
  for (const float lambda : {NAN, -INFINITY, 1e30F}) {
    testing::internal::CaptureStderr();
    Tile("HardShrink", {{ge::DT_FLOAT, {4}}}, {{"lambd", lambda}});
    EXPECT_EQ(testing::internal::GetCapturedStderr().find("all zeros") != std::string::npos,
              !std::isfinite(lambda));
  }
}

TEST(Tiling, SwishGivesEachCoreSixteenKilobytesInWholeCacheLines) {
  const auto split = [](ge::DataType dtype, int64_t total) {
    const Tiling tiling = Tile("SwishV2", {{dtype, {total}}});
    const auto data = LoadAs<swish_op::TilingData>(tiling.data.data());
    EXPECT_EQ(tiling.blocks, data.formerNum + 1);
    EXPECT_EQ(tiling.workspace_bytes, 16U << 20);
    EXPECT_EQ(data.scale, 1);
    return Dims{data.formerNum, data.formerLength, data.tailLength, data.tileLength};
  };
  EXPECT_EQ(split(ge::DT_FLOAT, 8), (Dims{0, 128, 8, 3072}));
  EXPECT_EQ(split(ge::DT_FLOAT, 8191), (Dims{0, 8192, 8191, 3072}));
  EXPECT_EQ(split(ge::DT_FLOAT, 8193), (Dims{1, 4224, 3969, 3072}));
  EXPECT_EQ(split(ge::DT_FLOAT16, 16384), (Dims{1, 8192, 8192, 6144}));
  EXPECT_EQ(split(ge::DT_BF16, 1 << 24), (Dims{47, 349696, 341504, 6144}));
  const WithSettings settings(OnSoc("Ascend310P3"));
  EXPECT_EQ(split(ge::DT_FLOAT, 1 << 20), (Dims{7, 131072, 131072, 4096}));
}

TEST(Tiling, TheSupportTablesHold) {
  for (const Soc& soc : Socs()) {
    const WithSettings settings(OnSoc(soc.name));
    EXPECT_EQ(Refusal("HardShrink", {{ge::DT_FLOAT, {4}}}).empty(),
              soc.name.starts_with("Ascend950"))
        << soc.name;
    EXPECT_EQ(Refusal("SwishV2", {{ge::DT_FLOAT, {4}}}).empty(), soc.name != "Ascend310B1")
        << soc.name;
  }
}

class Repeat : public ops::OpDef {
 public:
  explicit Repeat(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_INT8});
    Input("bias").ParamType(ops::OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_INT32});
    Output("y").DataType({ge::DT_FLOAT, ge::DT_INT32});
    Attr("times").AttrType(ops::REQUIRED).Int();
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = {*context->GetAttrs()->GetInt(0),
                                     context->GetInputShape(0)->GetShapeSize()};
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling([](gert::TilingContext* context) {
      context->SetTilingKey(context->GetOptionalInputTensor(1) == nullptr ? 1 : 2);
      return context->SetBlockDim(
          static_cast<uint32_t>(context->GetOutputShape(0)->GetStorageShape()[0]));
    });
  }
};
OP_ADD(Repeat);

TEST(Tiling, AUsersDefinitionIsHeldToWhatItSays) {
  const TensorSpec x{ge::DT_INT8, {2, 3}};
  const Tiling tiling = Tile("Repeat", {x, {}}, {{"times", 5}});
  EXPECT_EQ(tiling.outputs[0].dtype, ge::DT_INT32);
  EXPECT_EQ(tiling.outputs[0].shape, (Dims{5, 6}));
  EXPECT_EQ(tiling.blocks, 5U);
  EXPECT_EQ(tiling.key, 1U);
  const std::pair<std::string, const char*> refusals[] = {
      {Refusal("Nothing", {}), "no OP_ADD"},
      {Refusal("Repeat", {x}), "it has 2"},
      {Refusal("Repeat", {x, {}}), "times is required"},
      {Refusal("Repeat", {x, {}}, {{"times", 1.5}}), "another type"},
      {Refusal("Repeat", {x, {}}, {{"time", 1}}), "no attribute \"time\""},
      {Refusal("Repeat", {x, {ge::DT_FLOAT, {}}}, {{"times", 1}}), "(int8, fp32)"},
      {Refusal("Repeat", {{ge::DT_INT8, {-1}}, {}}, {{"times", 1}}), "negative"},
      {Refusal("Repeat", {x, {}}, {{"times", 0}}), "set 0 blocks"}};
  for (const auto& [refusal, words] : refusals)
    EXPECT_NE(refusal.find(words), std::string::npos) << refusal;
}

// Both engines pass the same tests, so this one shows that they are two.
TEST(Engine, AicoreRunsTheKernelAndAsksForItsWorkspace) {
  const WithSettings settings({.threads = 2, .engine = EngineKind::kAicore});
  const Activation silu{&kSwish, std::nullopt};
  EXPECT_EQ(LoadAs<float>(silu.Map(ACL_FLOAT, ElementsOf(ACL_FLOAT, {-89})).data()), 0)
      << "its exp overflows";
  const Gm<float> x(8);
  const TensorHandle self = MakeTensor(x.GetPhyAddr(), ACL_FLOAT, {4}, {2});
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(FirstPhase(kSwish, silu.Operands(self.get(), nullptr, self.get()), &bytes, &executor));
  EXPECT_EQ(bytes, (16U << 20) + 2 * 64);
  EXPECT_OK(aclDestroyAclOpExecutor(executor));
}

}  // namespace
}  // namespace foothill::test
