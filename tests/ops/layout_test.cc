// A result's bits must not depend on its position, the strides, the size or the threads. The
// expected ones come from a plain contiguous call, which accuracy_test.cc holds to the reference.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "accuracy/ulps.h"
#include "support/calls.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

constexpr uint8_t kGuard = 0xCD;

// The loops are shared, so slow tests take one operator for each kind of functor.
std::vector<const Operator*> OneOfEachKind() {
  if (CurrentSettings().engine == EngineKind::kAicore) return ActivationOperators();
  return {&kHardshrink, &kSwish, &kHardswish, &kGeluBackward};
}

template <class Body>
void ForEachActivation(const Body& body,
                       const std::vector<const Operator*>& operators = OneOfEachKind()) {
  for (const Operator* op : operators) {
    for (const aclDataType dtype : kFloatDtypes) {
      SCOPED_TRACE(std::string(op->name) + " " + NameOf(dtype));
      body(Activation{op, 0.7F}, dtype, static_cast<size_t>(SizeOf(dtype)));
    }
  }
}

// Mostly ordinary values, with stretches of wild bit patterns that take the careful path.
Bytes MixedElements(aclDataType dtype, int64_t count) {
  Bytes elements = NormalElements(dtype, count, 3);
  const Bytes wild = RandomBytes(elements.size(), 2);
  for (size_t i = 0; i < elements.size(); ++i)
    elements[i] = i % 1024 / 64 == 5 ? wild[i] : elements[i];
  return elements;
}

TEST(Layout, EveryLengthAtSeveralOffsets) {
  ForEachSimdTarget([] {
    ForEachActivation([](const Activation& activation, aclDataType dtype, size_t size) {
      const Bytes input = MixedElements(dtype, 2300);
      const Bytes expected = activation.Map(dtype, input);
      for (size_t count = 0; count < 2100; count += count < 140 ? 1 : 61) {
        // In bytes, so that some elements are misaligned.
        for (const size_t shift : {size_t{0}, size_t{1}, size, 7 * size}) {
          const auto first = static_cast<ptrdiff_t>(shift * 5 * size);
          const auto bytes = static_cast<ptrdiff_t>(count * size);
          Bytes self(shift + count * size);
          std::copy_n(input.begin() + first, bytes, self.end() - bytes);
          Bytes out(count * size + 256, kGuard);
          Bytes wanted = out;
          std::copy_n(expected.begin() + first, bytes, &wanted[64 + shift]);
          const Dims dims = {static_cast<int64_t>(count)};
          ASSERT_OK(activation.Call(MakeTensor(self.data() + shift, dtype, dims),
                                    MakeTensor(&out[64 + shift], dtype, dims)));
          ASSERT_TRUE(SameBytes(out, wanted)) << count << " elements, shifted by " << shift;
        }
      }
    });
  });
}

// An element's neighbours decide whether it takes the quick path or the careful one.
TEST(Layout, NeighboursChangeNothing) {
  ForEachSimdTarget([] {
    ForEachActivation(
        [](const Activation& activation, aclDataType dtype, size_t size) {
          const Bytes input = NormalElements(dtype, 20000 / FOOTHILL_TEST_THINNING, 5);
          Bytes spiked = input;
          for (size_t at = 0; at < input.size(); at += 7 * size)
            StoreElement(NAN, &spiked[at], dtype);
          Bytes results = activation.Map(dtype, spiked);
          const Bytes expected = activation.Map(dtype, input);
          for (size_t at = 0; at < input.size(); at += 7 * size)
            std::copy_n(&expected[at], size, &results[at]);
          EXPECT_TRUE(SameBytes(results, expected));
        },
        ActivationOperators());
  });
}

// Large tensors bring in result tables, threads and streaming stores.
TEST(Layout, LargeTensorsGetTheBitsOfSmallOnes) {
  ForEachSimdTarget([] {
    ForEachActivation([](const Activation& activation, aclDataType dtype, size_t size) {
      // Every 16-bit pattern, in calls too small for a table.
      Bytes input(size_t{65536} * 2);
      for (size_t i = 0; i < input.size(); ++i)
        input[i] = static_cast<uint8_t>(i % 2 == 0 ? i / 2 : i / 512);
      Bytes expected;
      for (auto part = input.begin(); part != input.end(); part += 1024) {
        const Bytes results = activation.Map(dtype, Bytes(part, part + 1024));
        expected.insert(expected.end(), results.begin(), results.end());
      }
      const bool streams =
          activation.op == &kHardshrink || (activation.op == &kSwish && dtype == ACL_FLOAT);
      for (Bytes* bytes : {&input, &expected}) {
        const Bytes once = *bytes;
        for (int i = 0; i < (streams ? 128 : 5); ++i)
          bytes->insert(bytes->end(), once.begin(), once.end());
        bytes->resize(bytes->size() - 3 * size);
      }
      for (const int threads : {1, 3}) {
        const WithSettings settings({.threads = threads});
        EXPECT_TRUE(SameBytes(activation.Map(dtype, input), expected)) << threads << " threads";
      }
    });
  });
}

struct View {
  Dims dims;
  Dims strides;
  int64_t offset = 0;
  int64_t span = 1;  // elements of storage

  // Of every element, in row-major order.
  std::vector<int64_t> Positions() const {
    std::vector<int64_t> positions = {offset};
    for (size_t d = 0; d < dims.size(); ++d) {
      std::vector<int64_t> longer;
      for (const int64_t position : positions) {
        for (int64_t i = 0; i < dims[d]; ++i) longer.push_back(position + i * strides[d]);
      }
      positions = longer;
    }
    return positions;
  }
};

Dims RandomDims(std::mt19937& random) {
  Dims dims(random() % 9);
  int64_t room = random() % 16 == 0 ? 150000 : 3000;
  for (int64_t& dim : dims) {
    dim = 1 + static_cast<int64_t>(random()) % std::min<int64_t>(room, dims.size() <= 3 ? 700 : 5);
    room /= dim;
  }
  return dims;
}

// Permuted, padded, stepped and reversed; an input may also repeat its elements.
View RandomView(const Dims& dims, bool may_repeat, std::mt19937& random) {
  View view{dims, Dims(dims.size()), static_cast<int64_t>(random() % 5)};
  std::vector<size_t> order(dims.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 2 == 0) std::shuffle(order.begin(), order.end(), random);
  int64_t stride = random() % 4 == 0 ? 2 : 1;
  view.span += view.offset;
  for (const size_t d : order) {
    if (may_repeat && random() % 8 == 0) continue;
    const bool reversed = random() % 6 == 0;
    view.strides[d] = reversed ? -stride : stride;
    view.offset += reversed ? (dims[d] - 1) * stride : 0;
    view.span += (dims[d] - 1) * stride;
    stride = stride * dims[d] + (random() % 3 == 0 ? 3 : 0);
  }
  return view;
}

// `out` after the call, given both storages before it.
Bytes Expected(const Activation& activation, aclDataType dtype, const View& from, const Bytes& self,
               const View& to, Bytes out) {
  const auto size = static_cast<size_t>(SizeOf(dtype));
  Bytes gathered;
  for (const int64_t position : from.Positions()) {
    std::copy_n(&self[static_cast<size_t>(position) * size], size, std::back_inserter(gathered));
  }
  const Bytes results = activation.Map(dtype, gathered);
  const std::vector<int64_t> targets = to.Positions();
  for (size_t i = 0; i < targets.size(); ++i)
    std::memcpy(&out[static_cast<size_t>(targets[i]) * size], &results[i * size], size);
  return out;
}

TensorHandle Describe(const DeviceBytes& storage, aclDataType dtype, const View& view) {
  return MakeTensor(storage.data(), dtype, view.dims, view.strides, view.offset);
}

TEST(Layout, RandomStridedViews) {
  std::mt19937 random(1);
  ForEachActivation([&](const Activation& activation, aclDataType dtype, size_t size) {
    for (int round = 0; round < 80; ++round) {
      const Dims dims = RandomDims(random);
      const View from = RandomView(dims, true, random);
      const View to = RandomView(dims, false, random);
      const Bytes input = MixedElements(dtype, from.span);
      const Bytes guards(static_cast<size_t>(to.span) * size, kGuard);
      const DeviceBytes self(input);
      const DeviceBytes out(guards);
      ASSERT_OK(activation.Call(Describe(self, dtype, from), Describe(out, dtype, to)));
      ASSERT_TRUE(SameBytes(out.Download(), Expected(activation, dtype, from, input, to, guards)))
          << "round " << round;
      ASSERT_TRUE(SameBytes(self.Download(), input));
    }
  });
}

TEST(Layout, OverlapGivesTheResultOfReadingFirst) {
  std::mt19937 random(2);
  ForEachActivation([&](const Activation& activation, aclDataType dtype, size_t /*size*/) {
    for (int round = 0; round < 45; ++round) {
      const Dims dims = RandomDims(random);
      const View to = RandomView(dims, false, random);
      View from = round % 3 == 0 ? RandomView(dims, true, random) : to;  // else in place
      if (round % 3 == 1) {
        ++from.offset;
        ++from.span;
      }
      const Bytes before = MixedElements(dtype, std::max(from.span, to.span));
      const DeviceBytes storage(before);
      ASSERT_OK(activation.Call(Describe(storage, dtype, from), Describe(storage, dtype, to)));
      ASSERT_TRUE(
          SameBytes(storage.Download(), Expected(activation, dtype, from, before, to, before)))
          << "round " << round;
    }
  });
}

// Rows of whole batches, transposes by squares and streaming stores each have a loop of their own.
TEST(Layout, BroadcastsAndTransposesOfRoundSizes) {
  if (CurrentSettings().engine == EngineKind::kAicore) return;
  const auto check = [](aclDataType dtype, aclDataType other_dtype, const Dims& dims,
                        const Dims& other_strides) {
    const auto count = static_cast<size_t>(dims[0] * dims[1]);
    const auto numbers = [&](aclDataType of, size_t period) {
      Bytes bytes(count * aclDataTypeSize(of));
      for (size_t i = 0; i < count; ++i)
        accuracy::StoreExactly(i % period, &bytes[i * aclDataTypeSize(of)], of);
      return bytes;
    };
    const DeviceBytes self(numbers(dtype, 53));
    const DeviceBytes other(numbers(other_dtype, 61));
    const DeviceBytes out(Bytes(count * aclDataTypeSize(dtype)));
    ASSERT_OK(
        Call(kAdd, {MakeTensor(self.data(), dtype, dims).get(),
                    MakeTensor(other.data(), other_dtype, dims, other_strides).get(),
                    MakeScalar(1, ACL_INT32).get(), MakeTensor(out.data(), dtype, dims).get()}));
    const Bytes sums = out.Download();
    for (int64_t i = 0; i < dims[0] * dims[1]; ++i) {
      const int64_t position = i / dims[1] * other_strides[0] + i % dims[1] * other_strides[1];
      if (LoadExactly(sums.data() + i * SizeOf(dtype), dtype) != i % 53 + position % 61)
        FAIL() << NameOf(dtype) << " at " << i;
    }
  };
  ForEachSimdTarget([&] {
    for (const Dims& strides : {Dims{0, 1}, Dims{1, 0}, Dims{0, 0}, Dims{1, 48}, Dims{256, 1}}) {
      for (const aclDataType dtype : {ACL_INT8, ACL_BF16, ACL_FLOAT, ACL_DOUBLE})
        check(dtype, dtype, {48, 512}, strides);
      check(ACL_FLOAT16, ACL_INT64, {48, 512}, strides);
    }
  });
  if (FOOTHILL_TEST_THINNING > 8) return;
  for (const Dims& strides : {Dims{1, 0}, Dims{1, 1024}})
    check(ACL_DOUBLE, ACL_DOUBLE, {1024, 2048}, strides);
  check(ACL_INT64, ACL_INT8, {1023, 2051}, {2051, 1});
  check(ACL_FLOAT, ACL_DOUBLE, {2047, 2051}, {2051, 1});
}

TEST(Layout, EmptyTensorsSucceedWithoutMemory) {
  ForEachActivation([](const Activation& activation, aclDataType dtype, size_t /*size*/) {
    for (const Dims& dims : {Dims{0}, Dims{3, 0, 5}, Dims{INT64_MAX, INT64_MAX, 0}}) {
      EXPECT_OK(
          activation.Call(MakeTensor(nullptr, dtype, dims), MakeTensor(nullptr, dtype, dims)));
    }
  });
}

}  // namespace
}  // namespace foothill::test
