// Random matrices, and their products in double by the plain formula.
#pragma once

#include <cmath>
#include <random>

#include "aicore/on_core.h"

namespace foothill::test {

template <class T>
std::vector<T> Drawn(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(static_cast<int>(random() % 256) - 128);
    } else {
      value = static_cast<T>(std::uniform_real_distribution<float>(-1, 1)(random));
    }
  }
  return values;
}

template <class T>
double AsDouble(T value) {
  if constexpr (std::is_integral_v<T>) return value;
  return static_cast<float>(value);
}

struct Sizes3 {
  int m;
  int n;
  int k;
};

template <class T>
std::vector<double> ProductOf(const std::vector<T>& a, const std::vector<T>& b, Sizes3 size,
                              bool a_is_transposed = false, bool b_is_transposed = false) {
  const auto [m, n, k] = size;
  std::vector<double> left(a.size());
  std::vector<double> right(b.size());
  std::ranges::transform(a, left.begin(), AsDouble<T>);
  std::ranges::transform(b, right.begin(), AsDouble<T>);
  std::vector<double> c(static_cast<size_t>(m * n));
  const double* x = left.data();
  const double* y = right.data();
  for (int at = 0; at < m * n; ++at) {
    double sum = 0;
    for (int row = at / n, column = at % n, i = 0; i < k; ++i)
      sum += x[a_is_transposed ? i * m + row : row * k + i] *
             y[b_is_transposed ? column * k + i : i * n + column];
    c[at] = sum;
  }
  return c;
}

template <class T>
void ExpectNear(const std::vector<T>& got, const std::vector<double>& wanted, double tolerance) {
  ASSERT_EQ(got.size(), wanted.size());
  for (size_t i = 0; i < got.size(); ++i)
    ASSERT_NEAR(AsDouble(got[i]), wanted[i], tolerance) << "element " << i;
}

constexpr int Up(int count, int unit = 16) { return (count + unit - 1) / unit * unit; }

// The layout zN, by its formula.
template <class T>
std::vector<T> InBands(const std::vector<T>& matrix, int rows, int columns,
                       int width = 32 / sizeof(T)) {
  std::vector<T> bands(static_cast<size_t>(Up(rows) * Up(columns, width)));
  for (int at = 0; at < rows * columns; ++at)
    bands[at % columns / width * Up(rows) * width + at / columns * width + at % columns % width] =
        matrix[at];
  return bands;
}

}  // namespace foothill::test
