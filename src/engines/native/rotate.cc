// The rotary position embedding.
#include "engines/native/primitives.h"
#include "simd/lines.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/rotate.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Rotation {
  const float* x;
  const float* cos;
  const float* sin;
  float* out;
  int64_t half;
};

struct TurnHalves : Rotation {
  HWY_INLINE void operator()(auto place) const {
    const Floats a = place.Load(x);
    const Floats b = place.Load(x + half);
    place.Store(hn::NegMulAdd(b, place.Load(sin), a * place.Load(cos)), out);
    place.Store(hn::MulAdd(a, place.Load(sin + half), b * place.Load(cos + half)), out + half);
  }
};

struct TurnNeighbours : Rotation {
  HWY_INLINE void operator()(auto place) const {
    const Floats pairs = place.Load(x);
    const Floats swapped = hn::Reverse2(df, pairs);
    const Floats turned = hn::OddEven(swapped, hn::Neg(swapped));
    place.Store(hn::MulAdd(turned, place.Load(sin), pairs * place.Load(cos)), out);
  }
};

void RotateLines(const Lines& lines, int64_t length, RotateStep::Pairs pairs) {
  for (int64_t line = 0; line < lines.count; ++line) {
    const Rotation rotation{lines.Of<float>(RotateStep::kInput, line),
                            lines.Of<float>(RotateStep::kCos, line),
                            lines.Of<float>(RotateStep::kSin, line),
                            lines.Of<float>(RotateStep::kOut, line), length / 2};
    if (pairs == RotateStep::Pairs::kHalves) {
      ForEachVector(0, length / 2, TurnHalves{rotation});
    } else {
      ForEachVector(0, length, TurnNeighbours{rotation});
    }
  }
}

void RunRotate(const RotateStep& step, std::span<const TensorView> views) {
  const TensorView& x = views[RotateStep::kInput];
  ForEachLine({{x, ACL_FLOAT},
               {views[RotateStep::kCos], ACL_FLOAT},
               {views[RotateStep::kSin], ACL_FLOAT},
               {views[RotateStep::kOut], ACL_FLOAT, true}},
              x.rank - 1, 2,
              [&](const Lines& lines) { RotateLines(lines, x.dims[x.rank - 1], step.pairs); });
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(RunRotate);

void native::Run(const RotateStep& step, const BoundStep& bound) {
  HWY_DYNAMIC_DISPATCH(RunRotate)(step, bound.views);
}

}  // namespace foothill
#endif
