// Wrong arguments get an error, and never a wild access.
#include <cmath>
#include <deque>
#include <random>

#include "ops/direct.h"
#include "support/arrays.h"

namespace foothill::test {
namespace {

TEST(BadArguments, AnIndexOutOfRangeFailsTheSynchronise) {
  const Array table(ACL_FLOAT, {3, 2});
  const Array list(ACL_FLOAT, {2, 2});
  for (const double bad : {3.0, -1.0, 0x1p62}) {
    const Array index = Array::Of(ACL_INT64, {2}, {0, bad});
    const std::string words =
        fmt::format("an index is {:.0f}, but the dimension that it picks from has length 3", bad);
    EXPECT_FAILS(Call(kGatherV2, {table.get(), int64_t{0}, index.get(), list.get()}), 507015,
                 words);
    EXPECT_FAILS(
        Call(kInplaceIndexCopy, {table.get(), int64_t{0}, index.get(), list.get(), table.get()}),
        507015, words);
  }
  EXPECT_FAILS(
      Call(kEmbedding, {Array(ACL_FLOAT, {0, 2}).get(), Array(ACL_INT32, {2}).get(), list.get()}),
      507015, "has length 0");
}

TEST(BadArguments, AMessageNamesTheCause) {
  const Array wide(ACL_FLOAT, {2, 3});
  const Array half(ACL_FLOAT16, {2, 2});
  EXPECT_FAILS(
      TryFirstPhase(kMm, {wide.get(), wide.get(), wide.get(), int64_t{0}}), 161002,
      "self has shape (2, 3) and mat2 has shape (2, 3); the first must have a column for each row");
  EXPECT_FAILS(TryFirstPhase(kSoftmax, {wide.get(), int64_t{2}, wide.get()}), 161002,
               "dim is 2; it must be from -2 to 1");
  EXPECT_FAILS(TryFirstPhase(kWeightQuantBatchMatmulV2,
                             {half.get(), Array(ACL_INT8, {2, 2}).get(), half.get(), kNoTensor,
                              wide.get(), kNoTensor, kNoTensor, int64_t{0}, half.get()}),
               161002, "quantScale is not built");
}

// Draws arguments that are small and alike, so that many calls are valid, with some that are wild.
class RandomCall {
 public:
  RandomCall(const Operator& op, uint32_t seed) : random_(seed), arguments_(op) {
    dtype_ = Pick(op.dtypes);
    for (size_t i = Below(5); i > 0; --i) shape_.push_back(Length());
    for (const Parameter& parameter : op.parameters) Add(parameter);
  }

  // Returns whether the call was valid.
  bool Run() {
    constexpr int64_t kMostElements = 1 << 16;
    try {
      direct::Validate(arguments_);
      if (direct::PlanOf(arguments_).private_bytes() > kMostElements) return false;
      for (Argument& tensor : arguments_.tensors) {
        if (tensor.Count() > kMostElements) return false;
        if (tensor.is_unshaped) tensor.storage = memory_.emplace_back(tensor.Bytes()).data();
      }
      direct::Run(arguments_, EngineKind::kNative);
    } catch (const Error& error) {
      EXPECT_NE(error.status(), ACLNN_ERR_INNER) << error.what();
      return false;
    }
    return true;
  }

 private:
  size_t Below(size_t count) { return random_() % count; }
  int64_t Length() { return Pick(std::array<int64_t, 8>{0, 1, 1, 2, 2, 2, 3, 4}); }

  template <class List>
  std::ranges::range_value_t<List> Pick(const List& list) {
    return list[Below(list.size())];
  }

  int64_t Integer() {
    if (Below(16) == 0) return Pick(std::array<int64_t, 4>{INT64_MIN, INT64_MAX, 1LL << 40, -7});
    return Pick(std::array<int64_t, 8>{-1, 0, 0, 1, 1, 1, 2, 2});
  }

  TensorView View(const Parameter& parameter) {
    Dims dims = shape_;
    if (Below(3) == 0)
      dims.erase(dims.begin(), dims.begin() + static_cast<ptrdiff_t>(Below(dims.size() + 1)));
    if (Below(4) == 0 && !dims.empty()) dims[Below(dims.size())] = Length();
    const aclDataType dtype = parameter.dtypes.empty() ? dtype_ : Pick(parameter.dtypes);
    TensorView view{.dtype = dtype, .element_bytes = SizeOf(dtype), .rank = dims.size()};
    std::ranges::copy(dims, view.dims.begin());
    Bytes& bytes = memory_.emplace_back(dtype == ACL_INT4 ? (view.Count() + 1) / 2 : view.Bytes());
    for (size_t at = 0; at < bytes.size(); at += std::max<size_t>(view.element_bytes, 1))
      bytes[at] = Below(8) / 3;
    view = view.ContiguousAt(bytes.data());
    for (size_t i = 0; i < view.rank; ++i) {
      if (view.dims[i] == 1 && Below(2) == 0) view.strides[i] = INT64_MAX;  // It is never taken.
    }
    return view;
  }

  void Add(const Parameter& parameter) {
    if (parameter.is_optional && Below(arguments_.op->parameters.size() > 20 ? 16 : 2) != 0)
      return arguments_.AddAbsent();
    if (parameter.access == Access::kWrite) {
      if (parameter.same_as == kNoIndex) return arguments_.AddUnshaped();
      return arguments_.Add(TensorView(arguments_.Tensor(parameter.same_as)));
    }
    switch (parameter.type) {
      case Type::kTensor:
        return arguments_.Add(View(parameter));
      case Type::kTensorList:
        return arguments_.AddList(
            std::span<const TensorView>(std::array{View(parameter), View(parameter)})
                .first(1 + Below(2)));
      case Type::kIntArray: {
        Dims values(Pick(std::array<size_t, 6>{0, 1, 1, 2, 2, shape_.size()}));
        for (int64_t& value : values) value = Integer();
        return arguments_.Add(values);
      }
      case Type::kBoolArray:
        return arguments_.Add(std::vector<bool>{Below(2) == 0, Below(2) == 0, Below(2) == 0});
      case Type::kScalar:
        return arguments_.Add(
            Below(2) == 0 ? Scalar::Of(Integer())
                          : Scalar::Of(Pick(std::array<double, 4>{0.5, -1e300, INFINITY, NAN})));
      case Type::kBool:
        return arguments_.Add(Below(2) == 0);
      case Type::kFloat:
        return arguments_.Add(0.5);
      case Type::kString:
        return arguments_.Add(std::string(Pick(parameter.choices)));
      default:
        return arguments_.Add(parameter.type == Type::kDtype ? int64_t{Pick(kNumberDtypes)}
                                                             : Integer());
    }
  }

  std::mt19937 random_;
  Arguments arguments_;
  aclDataType dtype_ = ACL_FLOAT;
  Dims shape_;
  std::deque<Bytes> memory_;
};

// The sanitizers judge these calls. Each tensor has memory of exactly its size.
TEST(BadArguments, RandomCallsAreRunOrRefused) {
  int valid = 0;
  int calls = 0;
  for (const Operator* op : Operators()) {
    SCOPED_TRACE(op->name);
    const uint32_t count = op->function != nullptr ? 20 : FOOTHILL_TEST_THINNING > 8 ? 50 : 1500;
    for (uint32_t seed = 0; seed < count; ++seed, ++calls)
      valid += RandomCall(*op, seed).Run() ? 1 : 0;
  }
  EXPECT_GT(valid, calls / 10);
  EXPECT_LT(valid, calls);
}

}  // namespace
}  // namespace foothill::test
