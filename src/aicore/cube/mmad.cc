// Mmad: the product of L0A and L0B, into L0C.
#include <bit>
#include <cstring>

#include "aicore/core.h"
#include "aicore/cube/fractals.h"
#include "aicore/cube/tile_products.h"
#include "aicore/cube/unit_flags.h"
#include "aicore/vector/lanes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kFloatElement;
using aicore::kFractalBytes;
using aicore::kFractalRows;
using aicore::Multiplied;
using Start = Product::Start;

constexpr int64_t kMostMmadSize = 4095;

// A float holds the sum of this many products of 8-bit integers exactly.
constexpr int64_t kExactDepth = 512;

struct MmadTypes {
  Type input;
  Type result;
  SocFamilies products;
};

constexpr SocFamilies kOlderProducts = kAtlasInference | kAtlasTraining;
constexpr MmadTypes kMmadTypes[] = {
    {Type::kHalf, Type::kFloat, kEverySoc},
    {Type::kInt8, Type::kInt32, kEverySoc},
    {Type::kFloat, Type::kFloat, ~kOlderProducts},
    {Type::kBfloat16, Type::kFloat, ~kOlderProducts},
    {Type::kInt4, Type::kInt32, ~kAtlasTraining},
    {Type::kHalf, Type::kHalf, kOlderProducts | kAtlas200I},
};

void CheckMmadTypes(const Core& core, const Product& product) {
  const MmadTypes* found = std::ranges::find_if(kMmadTypes, [&](const MmadTypes& each) {
    return each.input == product.a.element.type && each.input == product.b.element.type &&
           each.result == product.c.element.type;
  });
  const bool is_known = found != std::end(kMmadTypes);
  if (is_known && (found->products & core.kernel().soc->family) != 0) return;
  const aicore::Fault fault{
      Kind::kUnsupportedType,
      fmt::format("multiplies {} by {} into {}, which {} cannot do",
                  aicore::NameOf(product.a.element), aicore::NameOf(product.b.element),
                  aicore::NameOf(product.c.element), core.kernel().soc->name),
      {},
      "every product can multiply half into float, and int8 into int32"};
  if (!is_known) throw aicore::Fault(fault);
  core.Report(Severity::kError, fault);
}

// HF32 keeps 10 of a float's 23 bits of fraction.
void RoundToHf32(Hf32 mode, std::span<float> values) {
  for (float& value : values) {
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t half = mode == Hf32::kTiesAway ? 0x1000 : 0xFFF + (bits >> 13 & 1);
    if ((bits & 0x7F800000) != 0x7F800000) value = std::bit_cast<float>((bits + half) & ~0x1FFFU);
  }
}

const float* ReadOperand(Core& core, const Local& tensor, int64_t bytes,
                         std::vector<float>& floats) {
  const uint8_t* from = core.local().Touch(tensor, 0, bytes, Access::kRead);
  const int64_t count = 8 * bytes / aicore::BitsIn(tensor.element);
  floats.resize(std::max<size_t>(floats.size(), count));
  if (tensor.element.type == Type::kInt4) {
    for (int64_t i = 0; i < count; ++i)
      floats[i] = static_cast<float>(((from[i / 2] >> i % 2 * 4 & 15) ^ 8) - 8);
  } else if (tensor.element.type == Type::kInt8) {
    std::copy_n(reinterpret_cast<const int8_t*>(from), count, floats.begin());
  } else {
    aicore::Convert(Rounding::kNone, kFloatElement, reinterpret_cast<uint8_t*>(floats.data()),
                    {from, tensor.element}, count);
  }
  if (tensor.element.type == Type::kFloat && core.state().hf32 != Hf32::kOff)
    RoundToHf32(core.state().hf32, {floats.data(), static_cast<size_t>(count)});
  return floats.data();
}

void SpreadBias(Core& core, const Multiplied& shape, uint8_t* result) {
  const Product& product = shape.product;
  const int64_t row_bytes = kFractalRows * product.c.element.bytes;
  const uint8_t* bias =
      core.local().Touch(product.bias, 0, shape.across * row_bytes, Access::kRead);
  const int64_t rows = shape.down * kFractalRows;
  for (int64_t at = 0; at < shape.across * rows; ++at)
    std::memcpy(result + at * row_bytes, bias + at / rows * row_bytes,
                static_cast<size_t>(row_bytes));
}

void Multiply(Core& core, const Multiplied& shape) {
  const Product& product = shape.product;
  thread_local std::array<std::vector<float>, 3> scratch;
  const float* a =
      ReadOperand(core, product.a, shape.down * shape.a_pitch * kFractalBytes, scratch[0]);
  const float* b =
      ReadOperand(core, product.b, shape.deep * shape.across * kFractalBytes, scratch[1]);
  const Element element = product.c.element;
  const int64_t count = shape.down * shape.across * kFractalRows * kFractalRows;
  core.local().Check(product.c, 0, count * element.bytes, Access::kWrite);
  if (product.start == Start::kBias)
    core.local().Check(product.bias, 0, shape.across * kFractalRows * element.bytes, Access::kRead);
  core.events().Announce(shape);
  uint8_t* result = core.local().Touch(product.c, 0, count * element.bytes, Access::kWrite);
  if (product.start == Start::kBias) SpreadBias(core, shape, result);

  scratch[2].resize(std::max<size_t>(scratch[2].size(), count));
  auto* sums = reinterpret_cast<uint8_t*>(scratch[2].data());
  const bool is_integer = element.type == Type::kInt32;
  const int64_t width = 8 * aicore::kBlockBytes / shape.element_bits;
  const int64_t fractal = kFractalRows * width;
  const int64_t most = is_integer ? kExactDepth : product.k;
  for (int64_t k = 0; k < product.k; k += most) {
    aicore::MultiplyFractals(
        {a + k / width * fractal, shape.down, shape.a_pitch * fractal, fractal},
        {b + k / width * shape.across * fractal, shape.across, fractal, shape.across * fractal},
        width, std::min(most, product.k - k), scratch[2].data());
    if (k == 0 && product.start == Start::kZero) {
      aicore::Convert(Rounding::kNone, element, result, {sums, kFloatElement}, count);
      continue;
    }
    if (is_integer) aicore::Convert(Rounding::kNone, element, sums, {sums, kFloatElement}, count);
    aicore::Compute(Op::kAdd, element, result, {result, element},
                    {sums, is_integer ? element : kFloatElement}, count);
  }
}

void CheckBias(Core& core, const Product& product) {
  if (product.bias.buffer == 0 && product.start != Start::kBias) return;
  // The older products keep the bias in L0C.
  if (core.kernel().soc->HasSplitCores() || core.local().SpaceOf(product.bias) != Space::kL0c)
    core.local().RequireIn(Space::kBias, product.bias, "its bias");
  core.local().UseAnywhere(product.bias, Access::kRead);
  if (product.bias.element.type != product.c.element.type) {
    aicore::Stop(Kind::kUnsupportedType,
                 "has a bias of {} for a result of {}; they must be the same",
                 aicore::NameOf(product.bias.element), aicore::NameOf(product.c.element));
  }
  if (product.start == Start::kBias) return;
  core.Report(Severity::kWarning, {Kind::kBadArgument,
                                   "leaves its bias out, as cmatrixInitVal is true",
                                   {},
                                   "set cmatrixInitVal to false"});
}

}  // namespace

void SetHf32(const Call& call, Hf32 mode) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) { core.state().hf32 = mode; });
}

void Mmad(const Call& call, const Product& product) {
  Core::Execute(call, Pipe::kCube, [&](Core& core) {
    aicore::RequireWithin("m", product.m, 0, kMostMmadSize);
    aicore::RequireWithin("n", product.n, 0, kMostMmadSize);
    aicore::RequireWithin("k", product.k, 0, kMostMmadSize);
    if (product.m * product.n * product.k == 0) return;
    aicore::LocalMemory& local = core.local();
    local.RequireIn(Space::kL0c, product.c, "its result");
    local.RequireIn(Space::kL0a, product.a, "A");
    local.RequireIn(Space::kL0b, product.b, "B");
    CheckMmadTypes(core, product);
    CheckBias(core, product);
    local.UseAnywhere(product.c, Access::kWrite,
                      kFractalRows * kFractalRows * product.c.element.bytes);
    for (const Local& operand : {product.a, product.b}) local.UseAnywhere(operand, Access::kRead);
    const int64_t bits = aicore::BitsIn(product.a.element);
    const int64_t width = 8 * aicore::kBlockBytes / bits;
    const int64_t a_depth = product.aligns_depth ? RoundUp(product.k, kFractalRows) : product.k;
    if (product.orders_fixpipe) aicore::AwaitOtherUnit(core);
    Multiply(core, {product, DivideUp(product.m, kFractalRows), DivideUp(product.n, kFractalRows),
                    DivideUp(product.k, width), DivideUp(a_depth, width), bits});
    if (product.orders_fixpipe) aicore::SignalOtherUnit(core);
  });
}

}  // namespace foothill::isa
