// Infer and Build for the rotary position embedding.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/attention/rows.h"
#include "ops/term.h"

namespace foothill {

template <class Args>
void RequireRotatable(const Args& args, const Argument& x) {
  RequireRank(x, 1, kMaxRank - 1);
  RequireWithin("mode", args.mode, 0, 3);
  const int64_t parts = args.mode == 2 ? 4 : 2;
  if (x.dims[x.rank - 1] % parts != 0) {
    FailInvalid("{} has shape {}; in mode {} its last dimension must be a multiple of {}", x.Name(),
                ShapeText(x.shape()), args.mode, parts);
  }
  RequireBroadcastsTo(args.cos, x.shape());
  RequireBroadcastsTo(args.sin, x.shape());
}

template <OneOf<RotaryPositionEmbeddingArguments, RotaryPositionEmbeddingV2Arguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  if constexpr (requires { args.rotate; }) RefuseUnbuilt({args.rotate});
  RequireRotatable(args, args.x);
  outputs.Like(args.out, args.x);
}

template <class Args>
void AddRotation(const Args& args, Plan& plan) {
  const size_t last = args.x.rank - 1;
  const int64_t half = args.x.dims[last] / 2;
  const auto lines = [&](const Tensor& tensor) {
    const Tensor whole = Expanded(tensor, args.x.shape());
    return args.mode == 2 ? Split(whole, last, 2, half) : whole;
  };
  Tensor x = lines(args.x);
  if (args.mode == 3)
    x = Reshaped(plan, Transposed(Split(x, last, half, 2), last, last + 1), x.shape());
  plan.Add(RotateStep{args.mode == 1 ? RotateStep::Pairs::kNeighbours : RotateStep::Pairs::kHalves},
           {Read(x), Read(lines(args.cos)), Read(lines(args.sin)), Write(lines(args.out))});
}

template <OneOf<RotaryPositionEmbeddingArguments, RotaryPositionEmbeddingV2Arguments> Args>
void Build(const Args& args, Plan& plan) {
  AddRotation(args, plan);
}

struct RotationInPlace {
  RotationInPlace(const ApplyRotaryPosEmbV2Arguments& args, const Argument& rotated)
      : x(rotated),
        out(rotated),
        cos(args.cos),
        sin(args.sin),
        mode(args.rotaryMode == "half"         ? 0
             : args.rotaryMode == "interleave" ? 1
                                               : 2) {}

  const Argument& x;
  const Argument& out;
  const Argument& cos;
  const Argument& sin;
  int64_t mode;
};

inline void Infer(const ApplyRotaryPosEmbV2Arguments& args, Outputs& /*outputs*/) {
  for (const Argument* x : {&args.queryRef, &args.keyRef})
    RequireRotatable(RotationInPlace(args, *x), *x);
}

inline void Build(const ApplyRotaryPosEmbV2Arguments& args, Plan& plan) {
  for (const Argument* x : {&args.queryRef, &args.keyRef})
    AddRotation(RotationInPlace(args, *x), plan);
}

inline void Infer(const RotaryPositionEmbeddingGradArguments& args, Outputs& outputs) {
  RequireWithin("mode", args.mode, 0, 1);
  RequireRotatable(args, args.dy);
  if (args.x != nullptr) RequireShapeOf(*args.x, args.dy);
  outputs.Like(args.dx, args.dy);
  ExpectIfWanted(outputs, args.dcos, {args.x != nullptr}, 0, args.cos.shape(), args.cos.dtype);
  ExpectIfWanted(outputs, args.dsin, {args.x != nullptr}, 0, args.sin.shape(), args.sin.dtype);
}

// The transpose of turn is its negative.
inline void Build(const RotaryPositionEmbeddingGradArguments& args, Plan& plan) {
  const Term g(plan, args.dy);
  const size_t last = args.dy.rank - 1;
  const int64_t half = args.dy.dims[last] / 2;
  const auto turned = [&](const Term& term) {
    const auto pairs = [&](const Tensor& tensor) {
      return args.mode == 0 ? MovedLast(Split(tensor, last, 2, half), last)
                            : Split(tensor, last, half, 2);
    };
    const Tensor result = plan.PrivateTemporary(ACL_FLOAT, args.dy.shape());
    plan.Map({&kMulFunction},
             {Flipped(pairs(term.Value()), last + 1),
              plan.Constant(ACL_FLOAT, std::vector{-1.0F, 1.0F})},
             pairs(result));
    return g.Of(result);
  };
  (g * g.Of(args.cos) - turned(g * g.Of(args.sin))).Store(&args.dx);
  if (args.x == nullptr) return;
  const auto repeated_along = [&](const Tensor& table) {
    DimensionSet dims;
    for (size_t dim = 0; dim <= last; ++dim)
      dims[dim] = dim + table.rank <= last || table.dims[dim + table.rank - last - 1] == 1;
    return dims;
  };
  (g * g.Of(*args.x)).Reduce(repeated_along(args.cos)).Store(args.dcos);
  (g * turned(g.Of(*args.x))).Reduce(repeated_along(args.sin)).Store(args.dsin);
}

}  // namespace foothill
