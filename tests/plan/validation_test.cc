#include "aclnnop/aclnn_hans_encode.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "support/hans_calls.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

// As numbers, which are what Ascend's documents give.
constexpr int kNull = 161001;
constexpr int kInvalid = 161002;

TensorHandle Unplaced(aclDataType dtype, const Dims& dims, const Dims& strides = {}) {
  return MakeTensor(nullptr, dtype, dims, strides);
}

int TryActivation(const Operator& op, const TensorHandle& self, const TensorHandle& out) {
  return TryFirstPhase(
      op, Activation{&op, {}}.Operands(self.get(), MakeScalar(0.5F, ACL_FLOAT).get(), out.get()));
}

TEST(ActivationErrors, NullArguments) {
  const TensorHandle good = Unplaced(ACL_FLOAT, {4});
  const TensorHandle null(nullptr, aclDestroyTensor);
  const aclScalar* no_scalar = nullptr;
  for (const Operator* op : ActivationOperators()) {
    EXPECT_FAILS(TryActivation(*op, null, good), kNull,
                 fmt::format("{}: {} is null", op->name, op->parameters[0].name));
    EXPECT_FAILS(TryActivation(*op, Unplaced(ACL_INT8, Dims(9, 1)), null), kNull,
                 fmt::format("{} is null", op->parameters.back().name));
  }
  EXPECT_FAILS(TryFirstPhase(kHardShrink, {good.get(), no_scalar, good.get()}), kNull,
               "lambd is null");
  EXPECT_FAILS(TryFirstPhase(kHardshrink, {good.get(), no_scalar, good.get()}), kNull,
               "lambd is null");
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  EXPECT_FAILS(aclnnSigmoidGetWorkspaceSize(good.get(), good.get(), nullptr, &executor), kNull,
               "workspaceSize");
  EXPECT_FAILS(aclnnSigmoidGetWorkspaceSize(good.get(), good.get(), &bytes, nullptr), kNull,
               "executor");
}

TEST(ActivationErrors, DtypesAndShapes) {
  for (const Operator* op : ActivationOperators()) {
    const auto plan = [&](const TensorHandle& self, const TensorHandle& out) {
      return TryActivation(*op, self, out);
    };
    for (const aclDataType dtype : {ACL_INT32, ACL_DOUBLE, ACL_BOOL, ACL_INT4, ACL_DT_UNDEFINED}) {
      if (std::ranges::count(op->dtypes, dtype) != 0) continue;
      EXPECT_FAILS(plan(Unplaced(dtype, {4}), Unplaced(dtype, {4})), kInvalid,
                   "it must be one of fp32, fp16, bf16");
    }
    EXPECT_FAILS(plan(Unplaced(ACL_BF16, {4}), Unplaced(ACL_FLOAT16, {4})), kInvalid,
                 " has dtype fp16; it must be bf16");
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, {2, 3}), Unplaced(ACL_FLOAT, {3, 2})), kInvalid,
                 " has shape (3, 2); it must be (2, 3)");
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, {}), Unplaced(ACL_FLOAT, {1})), kInvalid, "shape");
    EXPECT_OK(plan(Unplaced(ACL_FLOAT, Dims(8, 2)), Unplaced(ACL_FLOAT, Dims(8, 2))));
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, Dims(9, 2)), Unplaced(ACL_FLOAT, Dims(9, 2))), kInvalid,
                 "9 dimensions");
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, {-1}), Unplaced(ACL_FLOAT, {-1})), kInvalid, "negative");
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, {1LL << 32, 1LL << 32}), Unplaced(ACL_FLOAT, {1})),
                 kInvalid, "2^56");
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, {3}, {INT64_MIN}), Unplaced(ACL_FLOAT, {3})), kInvalid,
                 "2^56");
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, {3}), Unplaced(ACL_FLOAT, {3}, {0})), kInvalid,
                 "must not overlap");
    EXPECT_FAILS(plan(Unplaced(ACL_FLOAT, {4, 3}), Unplaced(ACL_FLOAT, {4, 3}, {2, 3})), kInvalid,
                 "must not overlap");
    EXPECT_OK(plan(Unplaced(ACL_FLOAT, {3, 3}), Unplaced(ACL_FLOAT, {3, 3}, {2, 3})));
  }
  const TensorHandle good = Unplaced(ACL_FLOAT, {4});
  EXPECT_FAILS(
      TryFirstPhase(kSwish, {good.get(), MakeScalar(0.0, ACL_COMPLEX64).get(), good.get()}),
      kInvalid, "betaOptional has dtype complex64");
  const aclTensor* dead = Unplaced(ACL_FLOAT, {4}).get();
  EXPECT_FAILS(TryFirstPhase(kSigmoid, {dead, good.get()}), kInvalid,
               "self is not a live aclTensor");
}

TEST(ActivationErrors, TheAllocationBoundsAViewAndTheStorageDimsDoNot) {
  const DeviceBytes memory(40);
  const auto plan = [&](int64_t count, int64_t stride, int64_t offset,
                        aclFormat format = ACL_FORMAT_NCHW) {
    const int64_t understated = 1;
    const TensorHandle view(aclCreateTensor(&count, 1, ACL_FLOAT, &stride, offset, format,
                                            &understated, 1, memory.data()),
                            aclDestroyTensor);
    return TryFirstPhase(kSigmoid, {view.get(), view.get()});
  };
  EXPECT_OK(plan(10, 1, 0));
  EXPECT_OK(plan(4, -3, 9));
  EXPECT_FAILS(plan(11, 1, 0), kInvalid, "self covers bytes 0 to 44 of an allocation of 40 bytes");
  EXPECT_FAILS(plan(10, 1, 1), kInvalid, "bytes 4 to 44");
  EXPECT_FAILS(plan(2, -1, 0), kInvalid, "bytes -4 to 4");
  EXPECT_FAILS(plan(1, 1, 1 << 30), kInvalid, "allocation");
  EXPECT_FAILS(plan(10, 1, 0, ACL_FORMAT_FRACTAL_NZ), kInvalid, "format 29");
}

TEST(InPlace, OneAddressMovesBothInputAndOutput) {
  float first[] = {-1, 2};
  float second[] = {3, -4};
  const TensorHandle self = MakeTensor(first, ACL_FLOAT, {2});
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(aclnnInplaceMulsGetWorkspaceSize(self.get(), MakeScalar(2, ACL_INT32).get(), &bytes,
                                             &executor));
  ASSERT_OK(aclSetInputTensorAddr(executor, 0, self.get(), second));
  ASSERT_OK(aclnnInplaceMuls(nullptr, 0, executor, nullptr));
  ASSERT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ((std::array{first[0], first[1], second[0], second[1]}),
            (std::array<float, 4>{-1, 2, 6, -8}));
  EXPECT_FAILS(aclnnInplaceMulGetWorkspaceSize(self.get(), Unplaced(ACL_FLOAT, {3, 2}).get(),
                                               &bytes, &executor),
               kInvalid, "self has shape (2); it must be (3, 2)");
}

TEST(InPlace, SwiGluGradMayOverwriteItsInput) {
  float g[] = {2};
  float x[] = {0, 5};
  ASSERT_OK(
      Call(kSwiGluGrad, {MakeTensor(g, ACL_FLOAT, {1}).get(), MakeTensor(x, ACL_FLOAT, {2}).get(),
                         int64_t{0}, MakeTensor(x, ACL_FLOAT, {2}).get()}));
  EXPECT_EQ((std::array{x[0], x[1]}),
            (std::array<float, 2>{5, 0}));  // silu(0) is 0, with a slope of 1/2
}

TEST(ActivationErrors, ModesAndChoices) {
  const TensorHandle x = Unplaced(ACL_FLOAT, {4});
  EXPECT_FAILS(TryFirstPhase(kGeluV2, {x.get(), int64_t{2}, x.get()}), kInvalid,
               "approximate is 2");
  EXPECT_FAILS(TryFirstPhase(kGeluBackwardV2, {x.get(), x.get(), "fast", x.get()}), kInvalid,
               "one of none, tanh");
  EXPECT_FAILS(TryFirstPhase(kGeluBackwardV2,
                             {x.get(), x.get(), static_cast<const char*>(nullptr), x.get()}),
               kNull, "approximate");
  EXPECT_FAILS(TryFirstPhase(kCast, {x.get(), int64_t{ACL_INT8}, x.get()}), kInvalid,
               "it must be int8");
}

struct HansShapes {
  int64_t count = 65536;
  Dims pdf = {1, 256};
  int64_t mantissa = 49152;
  int64_t fixed = 16384;
  int64_t var = 16384;
  bool reshuff = false;
  aclDataType dtype = ACL_FLOAT;
  aclDataType pdf_dtype = ACL_INT32;
  aclDataType part_dtype = ACL_FLOAT;
};

// `null_at` is the position of an argument to leave out.
int TryHans(const Operator& op, const HansShapes& shapes, std::optional<size_t> null_at = {}) {
  const TensorHandle whole = Unplaced(shapes.dtype, {1, shapes.count});
  const TensorHandle pdf = Unplaced(shapes.pdf_dtype, shapes.pdf);
  const TensorHandle mantissa = Unplaced(shapes.part_dtype, {shapes.mantissa});
  const TensorHandle fixed = Unplaced(shapes.part_dtype, {shapes.fixed});
  const TensorHandle var = Unplaced(shapes.part_dtype, {shapes.var});
  std::vector<Operand> operands = {mantissa.get(), fixed.get(),    var.get(),
                                   pdf.get(),      shapes.reshuff, whole.get()};
  if (&op == &kHansEncode)
    operands = {whole.get(),    pdf.get(),   true,     shapes.reshuff,
                mantissa.get(), fixed.get(), var.get()};
  if (null_at) operands[*null_at] = static_cast<const aclTensor*>(nullptr);
  return TryFirstPhase(op, operands);
}

TEST(HansErrors, BothOperators) {
  for (const Operator* op : {&kHansEncode, &kHansDecode}) {
    EXPECT_OK(TryHans(*op, {}));
    EXPECT_OK(TryHans(*op, {.pdf = {256}}));
    for (size_t i = 0; i < op->parameters.size(); ++i) {
      if (!op->parameters[i].IsTensor()) continue;
      EXPECT_FAILS(TryHans(*op, {}, i), kNull, std::string(op->parameters[i].name) + " is null");
    }
    for (const Dims& pdf : {Dims{1, 255}, Dims{257}, Dims{16, 16}, Dims{}, Dims{2, 256}}) {
      EXPECT_FAILS(TryHans(*op, {.pdf = pdf}), kInvalid, "it must be (1, 256) or (256)");
    }
    EXPECT_FAILS(TryHans(*op, {.mantissa = 49151}), kInvalid, "it must have 196608");
    EXPECT_FAILS(TryHans(*op, {.mantissa = 49153}), kInvalid, "it must have 196608");
    EXPECT_FAILS(TryHans(*op, {.fixed = 127, .var = 99999}), kInvalid,
                 "the header alone needs 512");
    EXPECT_FAILS(TryHans(*op, {.count = 65568, .mantissa = 49176}), kInvalid, "a multiple of 64");
    EXPECT_FAILS(TryHans(*op, {.count = 32704, .mantissa = 24528}), kInvalid, "from 32768");
    EXPECT_FAILS(TryHans(*op, {.count = 1LL << 37}), kInvalid, "to 68719476736");
    EXPECT_FAILS(TryHans(*op, {.dtype = ACL_INT32, .part_dtype = ACL_INT32}), kInvalid,
                 "has dtype int32");
    EXPECT_FAILS(TryHans(*op, {.pdf_dtype = ACL_FLOAT}), kInvalid, "it must be int32");
    EXPECT_FAILS(TryHans(*op, {.part_dtype = ACL_FLOAT16}), kInvalid,
                 "has dtype fp16; it must be fp32");
  }
}

TEST(HansErrors, TheBoundIsExact) {
  constexpr int64_t kBound = (65536 + 1024 + 2 * 8448 + 512) / 4;
  EXPECT_OK(TryHans(kHansEncode, {.fixed = 128, .var = kBound - 128}));
  EXPECT_FAILS(TryHans(kHansEncode, {.fixed = 128, .var = kBound - 129}), kInvalid, "need 83968");
  EXPECT_OK(TryHans(kHansEncode, {.fixed = kBound, .var = 0, .reshuff = true}));
  EXPECT_FAILS(TryHans(kHansEncode, {.fixed = kBound - 1, .reshuff = true}), kInvalid,
               "fixedOut alone");
}

TEST(HansErrors, WorkspaceAndOverlap) {
  const DeviceBytes input(Bytes(65536));
  const DeviceBytes pdf(1024);
  const DeviceBytes mantissa(32768);
  const DeviceBytes fixed(65536);
  const auto flat = [](const DeviceBytes& bytes, int64_t count) {
    return MakeTensor(bytes.data(), ACL_BF16, {count});
  };
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  const auto plan = [&](const DeviceBytes& mantissa_at) {
    return aclnnHansEncodeGetWorkspaceSize(
        flat(input, 32768).get(), MakeTensor(pdf.data(), ACL_INT32, {256}).get(), true, true,
        flat(mantissa_at, 16384).get(), flat(fixed, 32768).get(), flat(fixed, 0).get(), &bytes,
        &executor);
  };
  EXPECT_FAILS(plan(input), kInvalid, "mantissaOut overlaps inputTensor");
  ASSERT_OK(plan(mantissa));
  ASSERT_GE(bytes, DocumentedBound(32768));
  ASSERT_EQ(bytes == 42240, CurrentSettings().engine != EngineKind::kAicore);
  const DeviceBytes workspace(bytes);
  const auto launch = [&](void* address, uint64_t size) {
    return aclnnHansEncode(address, size, executor, nullptr);
  };
  EXPECT_FAILS(launch(workspace.data(), bytes - 1), kInvalid,
               "the first phase asked for " + std::to_string(bytes));
  EXPECT_FAILS(launch(DeviceBytes(bytes - 1).data(), bytes), kInvalid, "workspace covers");
  EXPECT_FAILS(launch(nullptr, bytes), kNull, "workspace is null");
  EXPECT_FAILS(launch(fixed.data(), bytes), kInvalid, "workspace overlaps fixedOut");
  EXPECT_OK(aclSetTensorAddr(executor, 2, nullptr, fixed.data()));
  EXPECT_FAILS(launch(workspace.data(), bytes), kInvalid, "mantissaOut overlaps fixedOut");
  EXPECT_OK(aclSetTensorAddr(executor, 2, nullptr, mantissa.data()));
  EXPECT_OK(launch(workspace.data(), bytes));
  EXPECT_OK(aclrtSynchronizeStream(nullptr));
}

TEST(SupportTables, HoldOnceAProductIsNamed) {
  struct Row {
    const char* soc;
    bool hard_shrink, swish, swish_bf16, hans;
  };
  for (const Row& row :
       {Row{"Ascend950PR", true, true, true, false}, Row{"Ascend910_9391", false, true, true, true},
        Row{"Ascend910B4", false, true, true, true}, Row{"Ascend310B1", false, false, false, false},
        Row{"Ascend310P3", false, true, false, false},
        Row{"Ascend910A", false, true, false, false}}) {
    const WithSettings settings(OnSoc(row.soc));
    const auto expect = [&](int status, bool supported) {
      EXPECT_TRUE(
          Returns(status, supported ? 0 : kInvalid, supported ? "" : CurrentSettings().soc->name))
          << row.soc;
    };
    const TensorHandle fp32 = Unplaced(ACL_FLOAT, {4});
    const TensorHandle bf16 = Unplaced(ACL_BF16, {4});
    expect(TryActivation(kHardShrink, fp32, fp32), row.hard_shrink);
    expect(TryActivation(kSwish, fp32, fp32), row.swish);
    expect(TryActivation(kSwish, bf16, bf16), row.swish_bf16);
    expect(TryHans(kHansEncode, {}), row.hans);
    expect(TryHans(kHansDecode, {}), row.hans);
  }
}

}  // namespace
}  // namespace foothill::test
