// Three operators that between them use each kind of parameter, tiling data and tiling key.
#include <cstring>

#include "register/op_def_registry.h"
#include "repeat_tiling.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Span)
TILING_DATA_FIELD_DEF(uint8_t, isReversed)
TILING_DATA_FIELD_DEF(int64_t, length)
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(AffineTiling)
TILING_DATA_FIELD_DEF(int16_t, factor)
TILING_DATA_FIELD_DEF_STRUCT(Span, span)
TILING_DATA_FIELD_DEF_ARR(int32_t, 2, shifts)
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Affine, AffineTiling)

BEGIN_TILING_DATA_DEF(AccumulateTiling)
TILING_DATA_FIELD_DEF(int64_t, length)
TILING_DATA_FIELD_DEF(float, lastWeight)
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Accumulate, AccumulateTiling)

template <class Tiling>
ge::graphStatus Save(const Tiling& tiling, gert::TilingContext* context) {
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(),
                      context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(1);
}

static ge::graphStatus TileAffine(gert::TilingContext* context) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  const auto* shifts = attributes->GetListInt(1);
  if (shifts->GetSize() != 2) return ge::GRAPH_FAILED;
  AffineTiling tiling;
  tiling.set_factor(static_cast<int16_t>(*attributes->GetInt(0)));
  tiling.span.set_length(context->GetInputTensor(0)->GetShapeSize());
  tiling.span.set_isReversed(std::strcmp(attributes->GetStr(2), "reversed") == 0);
  const int32_t narrow[] = {static_cast<int32_t>(shifts->GetData()[0]),
                            static_cast<int32_t>(shifts->GetData()[1])};
  tiling.set_shifts(narrow);
  context->SetTilingKey(context->GetOptionalInputTensor(1) == nullptr ? 1 : 20);
  context->GetWorkspaceSizes(1)[0] =
      platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize() +
      context->GetInputTensor(0)->GetSize();
  return Save(tiling, context);
}

static ge::graphStatus TileAccumulate(gert::TilingContext* context) {
  const gert::Tensor* weights = context->GetRequiredInputTensor(2);
  AccumulateTiling tiling;
  tiling.set_length(context->GetInputTensor(0)->GetShapeSize());
  tiling.set_lastWeight(weights->GetData<float>()[weights->GetShapeSize() - 1]);
  return Save(tiling, context);
}

static ge::graphStatus TileRepeat(gert::TilingContext* context) {
  context->GetTilingData<RepeatTiling>()->length = context->GetInputTensor(0)->GetShapeSize();
  const uint64_t times = *context->GetAttrs()->GetBool(0) ? 3 : 2;
  context->SetTilingKey(GET_TPL_TILING_KEY(times));
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

// y = factor * x + bias + shifts[i % 2], in the given order.
class Affine : public OpDef {
 public:
  explicit Affine(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32});
    Input("bias").ParamType(OPTIONAL).Follow("x");
    Output("y").Follow("x");
    Attr("factor").Int();
    Attr("shifts").AttrType(OPTIONAL).ListInt({0, 0});
    Attr("order").AttrType(OPTIONAL).String("forward");
    AICore().SetTiling(optiling::TileAffine).AddConfig("ascend910b");
  }
};
OP_ADD(Affine);

// total += the weighted sum of the terms. last = the last weight.
class Accumulate : public OpDef {
 public:
  explicit Accumulate(const char* name) : OpDef(name) {
    Input("total").DataType({ge::DT_FLOAT});
    Input("terms").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
    Input("weights").DataType({ge::DT_FLOAT}).ValueDepend(REQUIRED);
    Output("total").DataType({ge::DT_FLOAT});
    Output("last").DataType({ge::DT_FLOAT}).InitValue(0);
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(1) = {2};
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(optiling::TileAccumulate).AddConfig("ascend310b");
  }
};
OP_ADD(Accumulate);

// y = x, two or three times over. It has no shape inference.
class Repeat : public OpDef {
 public:
  explicit Repeat(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_UINT16});
    Output("y").DataType({ge::DT_UINT16});
    Attr("thrice").AttrType(OPTIONAL).Bool();
    AICore().SetTiling(optiling::TileRepeat).AddConfig("ascend910b");
  }
};
OP_ADD(Repeat);

}  // namespace ops
