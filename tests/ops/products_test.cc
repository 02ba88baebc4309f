// Matmul and attention against plain loops in doubles, at the sizes where their kernels change.
#include <cmath>
#include <random>

#include "support/arrays.h"

namespace foothill::test {
namespace {

struct ProductSize {
  int64_t rows;
  int64_t depth;
  int64_t columns;
};

constexpr bool kIsThinned = FOOTHILL_TEST_THINNING > 1;

TEST(Products, MatmulInEveryOrientationAndDtype) {
  std::vector<ProductSize> sizes = {{1, 1, 1},     {1, 67, 1100}, {2, 16, 17},
                                    {9, 130, 33},  {10, 5, 64},   {70, 3, 2},
                                    {13, 590, 65}, {49, 33, 270}, {270, 17, 49}};
  if (!kIsThinned) sizes.insert(sizes.end(), {{2100, 40, 70}, {300, 1200, 290}});
  for (int number = 0; const ProductSize& size : sizes) {
    for (int turns = 0; turns < (size.depth > 1000 ? 3 : 8); ++turns, ++number) {
      SCOPED_TRACE(
          fmt::format("{} x {} x {}, turns {}", size.rows, size.depth, size.columns, turns));
      const aclDataType dtype = kFloatDtypes[number / 2 % 3];
      const Array left(kFloatDtypes[number / 5 % 3], {size.rows, size.depth}, 1, (turns & 2) != 0);
      const Array right(kFloatDtypes[number % 3], {size.depth, size.columns}, 2, (turns & 1) != 0);
      const Array out(dtype, {size.rows, size.columns}, 3, (turns & 4) != 0);
      const std::vector<double> a = left.Values();
      const std::vector<double> b = right.Values();
      ExpectEverywhere(kMm, {left.get(), right.get(), out.get(), int64_t{0}}, out, dtype, 8,
                       [&](int64_t at) {
                         Reference sum;
                         for (int64_t k = 0; k < size.depth; ++k)
                           sum.Add(a[at / size.columns * size.depth + k] *
                                   b[k * size.columns + at % size.columns]);
                         return sum;
                       });
    }
  }
}

// The weights lie as ggml has them: a column after another, and then the scales in the same order.
struct QuantisedProduct {
  QuantisedProduct(const ProductSize& lengths, aclDataType dtype, int64_t group_size)
      : size(lengths),
        group(group_size),
        is_int4(dtype == ACL_INT4),
        packed(RandomBytes(size.depth * size.columns / (is_int4 ? 2 : 1), 4)),
        weight(MakeTensor(packed.data(), dtype, {size.depth, size.columns}, {1, size.depth})) {}

  std::vector<Operand> Operands() const {
    return {x.get(),   weight.get(), scales.get(), kNoTensor, kNoTensor,
            kNoTensor, kNoTensor,    group,        y.get()};
  }

  double WeightAt(int64_t k, int64_t column) const {
    const int64_t place = column * size.depth + k;
    const int bits = is_int4 ? packed[place / 2] >> place % 2 * 4 & 15 : packed[place];
    const int range = is_int4 ? 16 : 256;
    return (bits < range / 2 ? bits : bits - range) * scales[k / group * size.columns + column];
  }

  ProductSize size;
  int64_t group;
  bool is_int4;
  Bytes packed;
  TensorHandle weight;
  Array x{ACL_FLOAT16, {size.rows, size.depth}};
  Array scales{ACL_FLOAT16, {(size.depth + group - 1) / group, size.columns}, 2, true};
  Array y{ACL_FLOAT16, {size.rows, size.columns}};
};

TEST(Products, QuantisedWeightsOfBothWidths) {
  for (const ProductSize& size : std::vector<ProductSize>{
           {1, 32, 1}, {1, 576, 200}, {3, 160, 19}, {7, 96, 16}, {10, 608, 23}, {260, 64, 20}}) {
    for (const auto& [dtype, group] :
         {std::pair(ACL_INT4, 32), {ACL_INT8, 32}, {ACL_INT4, 96}, {ACL_INT8, 5}}) {
      SCOPED_TRACE(fmt::format("{} x {} x {} of {} in {}s", size.rows, size.depth, size.columns,
                               NameOf(dtype), group));
      const QuantisedProduct call(size, dtype, group);
      ExpectEverywhere(kWeightQuantBatchMatmulV2, call.Operands(), call.y, ACL_FLOAT16, 256,
                       [&](int64_t at) {
                         Reference sum;
                         for (int64_t k = 0; k < size.depth; ++k)
                           sum.Add(call.x[at / size.columns * size.depth + k] *
                                   call.WeightAt(k, at % size.columns));
                         return sum;
                       });
    }
  }
}

TEST(Products, AnInfiniteFactorOfQuantisedWeightsStaysInfinite) {
  QuantisedProduct call({1, 64, 40}, ACL_INT8, 32);
  call.x.Set(35, INFINITY);
  ASSERT_OK(Call(kWeightQuantBatchMatmulV2, call.Operands()));
  for (int64_t column = 0; column < 40; ++column) {
    const double exact = INFINITY * call.WeightAt(35, column);
    EXPECT_TRUE(std::isnan(exact) ? std::isnan(call.y[column]) : call.y[column] == exact);
  }
}

TEST(Products, AnInt4ViewIsBoundedByItsAllocation) {
  const QuantisedProduct call({1, 32, 2}, ACL_INT4, 32);
  const DeviceBytes memory(32);
  const auto plan = [&](int64_t offset) {
    const TensorHandle weight = MakeTensor(memory.data(), ACL_INT4, {32, 2}, {1, 32}, offset);
    std::vector<Operand> operands = call.Operands();
    operands[1] = weight.get();
    return TryFirstPhase(kWeightQuantBatchMatmulV2, operands);
  };
  EXPECT_OK(plan(0));
  EXPECT_FAILS(plan(1), 161002, "weight covers bytes 0 to 33 of an allocation of 32 bytes");
  EXPECT_FAILS(plan(-1), 161002, "bytes -1 to 32");
}

// A call as ggml makes it, in the layout BSND, with one mask for all heads.
class CausalAttention {
 public:
  static constexpr int64_t kHeads = 6;
  static constexpr int64_t kKeyHeads = 2;
  static constexpr double kScale = 0.125;

  // The cache is longer than its contents, and the rest of it, like key 3, is hidden and holds
  // NaNs.
  CausalAttention(int64_t queries, int64_t keys, int64_t depth)
      : queries_(queries), room_(keys + 50), depth_(depth) {
    for (int64_t key = 0; key < room_; ++key) {
      const bool is_unused = key == 3 || key >= keys;
      for (int64_t i = 0; i < queries; ++i)
        mask_.Set(i * room_ + key,
                  is_unused || key > keys - queries + i ? -INFINITY : 0.25 * (key % 3));
      for (int64_t i = 0; is_unused && i < kKeyHeads * depth; ++i) {
        keys_.Set(key * kKeyHeads * depth + i, NAN);
        values_.Set(key * kKeyHeads * depth + i, NAN);
      }
    }
  }

  void Check() const {
    const auto list_of = [&](const Array& array) {
      const aclTensor* own =
          MakeTensor(array.bytes().data(), ACL_FLOAT16, {1, room_, kKeyHeads, depth_}).release();
      return std::unique_ptr<aclTensorList, aclnnStatus (*)(const aclTensorList*)>(
          aclCreateTensorList(&own, 1), aclDestroyTensorList);
    };
    const auto keys = list_of(keys_);
    const auto values = list_of(values_);
    const TensorHandle shift = MakeTensor(mask_.bytes().data(), ACL_FLOAT16,
                                          {1, kHeads, queries_, room_}, {0, 0, room_, 1});
    std::vector<Operand> operands = {query_.get(), keys.get(), values.get(), shift.get()};
    operands.resize(24, kNoTensor);
    const int64_t zero = 0;
    operands.insert(operands.end(),
                    {kHeads, kScale, int64_t{65535}, int64_t{65535}, "BSND", kKeyHeads, zero, zero,
                     zero, zero, false, zero, zero, out_.get(), kNoTensor});
    std::vector<double> weights;
    ExpectEverywhere(kFusedInferAttentionScoreV2, operands, out_, ACL_FLOAT16, 64, [&](int64_t at) {
      const int64_t shared = at / depth_ % kHeads / (kHeads / kKeyHeads) * depth_;
      if (at % depth_ == 0) weights = WeightsOf(at / depth_, shared);
      Reference sum;
      for (int64_t key = 0; key < room_; ++key) {
        if (weights[key] != 0)
          sum.Add(weights[key] * values_[key * kKeyHeads * depth_ + shared + at % depth_]);
      }
      return sum;
    });
  }

 private:
  std::vector<double> WeightsOf(int64_t query, int64_t shared) const {
    std::vector<double> weights(room_);
    double total = 0;
    for (int64_t key = 0; key < room_; ++key) {
      double score = mask_[query / kHeads * room_ + key];
      for (int64_t i = 0; i < depth_ && std::isfinite(score); ++i)
        score += kScale * query_[query * depth_ + i] * keys_[key * kKeyHeads * depth_ + shared + i];
      total += weights[key] = std::exp(score);
    }
    for (double& weight : weights) weight /= total;
    return weights;
  }

  int64_t queries_;
  int64_t room_;
  int64_t depth_;
  Array query_{ACL_FLOAT16, {1, queries_, kHeads, depth_}, 1};
  Array keys_{ACL_FLOAT16, {room_ * kKeyHeads * depth_}, 2};
  Array values_{ACL_FLOAT16, {room_ * kKeyHeads * depth_}, 3};
  Array mask_{ACL_FLOAT16, {queries_, room_}};
  Array out_{ACL_FLOAT16, {1, queries_, kHeads, depth_}};
};

TEST(Products, AttentionSkipsMaskedKeys) {
  CausalAttention(1, 1, 16).Check();
  CausalAttention(1, 400, 64).Check();
  CausalAttention(2, 97, 7).Check();
  CausalAttention(23, 110, 20).Check();
}

}  // namespace
}  // namespace foothill::test
