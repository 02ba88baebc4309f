#include "support/arrays.h"

#include <cmath>
#include <numeric>

#include "support/variations.h"

namespace foothill::test {

Array::Array(aclDataType dtype, const Dims& dims, uint32_t seed, bool is_turned) : dtype_(dtype) {
  const int64_t count = std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies());
  const bool is_drawn = IsFloating(dtype) && dtype != ACL_DOUBLE;
  bytes_ = is_drawn ? NormalElements(dtype, count, 1, seed) : Bytes(count * SizeOf(dtype));
  Dims strides(dims.size(), 1);
  for (size_t i = dims.size(); i-- > 1;) strides[i - 1] = strides[i] * dims[i];
  if (is_turned) {
    rows_ = dims[dims.size() - 2];
    columns_ = dims.back();
    strides[dims.size() - 2] = 1;
    strides.back() = rows_;
  }
  handle_ = MakeTensor(bytes_.data(), dtype, dims, strides);
}

Array Array::Of(aclDataType dtype, const Dims& dims, const std::vector<double>& values) {
  Array array(dtype, dims);
  for (int64_t i = 0; i < array.size(); ++i) array.Set(i, values.at(i));
  return array;
}

size_t Array::PlaceOf(int64_t index) const {
  const int64_t within = index % (rows_ * columns_);
  return (index - within + within % columns_ * rows_ + within / columns_) * SizeOf(dtype_);
}

double Array::operator[](int64_t index) const {
  return static_cast<double>(LoadExactly(&bytes_.at(PlaceOf(index)), dtype_));
}

void Array::Set(int64_t index, double value) {
  uint8_t* to = &bytes_.at(PlaceOf(index));
  if (IsFloating(dtype_)) return StoreElement(static_cast<float>(value), to, dtype_);
  const auto whole = static_cast<int64_t>(value);
  std::memcpy(to, &whole, SizeOf(dtype_));
}

std::vector<double> Array::Values() const {
  std::vector<double> values(size());
  for (int64_t i = 0; i < size(); ++i) values[i] = (*this)[i];
  return values;
}

IntsHandle MakeInts(const Dims& values) {
  return {aclCreateIntArray(values.data(), values.size()), aclDestroyIntArray};
}

void Reference::Add(double term) {
  value += term;
  scale += std::abs(term);
}

void ExpectEverywhere(const Operator& op, const std::vector<Operand>& operands, const Array& out,
                      aclDataType dtype, double ulps,
                      const std::function<Reference(int64_t)>& exact) {
  const double rounding = dtype == ACL_BF16 ? 0x1p-8 : dtype == ACL_FLOAT16 ? 0x1p-11 : 0x1p-24;
  std::vector<Reference> references(out.size());
  for (int64_t i = 0; i < out.size(); ++i) references[i] = exact(i);
  const auto result_on = [&](int threads) {
    const WithSettings settings({.threads = threads});
    EXPECT_OK(Call(op, operands));
    return out.bytes();
  };
  ForEachSimdTarget([&] {
    EXPECT_TRUE(SameBytes(result_on(3), result_on(1)));
    for (int64_t i = 0; i < out.size(); ++i) {
      const auto [value, scale] = references[i];
      const double least = dtype == ACL_FLOAT16 ? 0x1p-25 : 0x1p-125;
      ASSERT_NEAR(out[i], value, ulps * 0x1p-23 * scale + rounding * std::abs(value) + least)
          << op.name << ", element " << i;
    }
  });
}

}  // namespace foothill::test
