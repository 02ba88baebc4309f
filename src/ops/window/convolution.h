// Infer and Build for Im2col, and for Convolution, which is a Gemm of such columns.
#pragma once

#include <algorithm>

#include "ops/arithmetic/rows.h"
#include "ops/window/rows.h"
#include "ops/window/sliding.h"

namespace foothill {

inline Sliding SlidingOf(const Im2colArguments& args) {
  RequireWithin("the length of kernelSize", std::ssize(args.kernelSize), 1, 2);
  return Sliding(args.self, 2)
      .Set(&Slide::size, args.kernelSize, "kernelSize", 1)
      .Set(&Slide::dilation, args.dilation, "dilation", 1)
      .Set(&Slide::stride, args.stride, "stride", 1)
      .Pad(args.padding, "padding")
      .CountWindows();
}

inline void Infer(const Im2colArguments& args, Outputs& outputs) {
  const Sliding sliding = SlidingOf(args);
  Shape shape(args.self.shape().first(args.self.rank - 3));
  shape.Append(CheckedProduct(args.self.dims[args.self.rank - 3], sliding.ProductOf(&Slide::size)));
  outputs.Expect(args.out, {.like = shape.Append(sliding.ProductOf(&Slide::count)).AsView(),
                            .dtype = args.self.dtype,
                            .shape_reason = "a column for each window"});
}

inline void Build(const Im2colArguments& args, Plan& plan) {
  const Sliding sliding = SlidingOf(args);
  const Tensor columns = sliding.ColumnsOf(sliding.Padded(plan, args.self, 0));
  plan.Copy(columns, Reshaped(plan, args.out, columns.shape()));
}

class ConvolutionCall {
 public:
  explicit ConvolutionCall(const ConvolutionArguments& args)
      : args_(args), sliding_(args.input, DimensionsOf(args.weight)) {
    const size_t dimensions = args.weight.rank - 2;
    RequireRank(args.input, dimensions + 2, dimensions + 2);
    sliding_.Set(&Slide::size, args.weight.shape().last(dimensions), "the weight's window", 1)
        .Set(&Slide::stride, args.stride, "stride", 1)
        .Set(&Slide::dilation, args.dilation, "dilation", 1);
    if (args.padding.size() == 2 * dimensions) {
      std::array<Shape, 2> sides;
      for (size_t i = 0; i < args.padding.size(); ++i) sides[i % 2].Append(args.padding[i]);
      sliding_.Set(&Slide::before, sides[0], "padding", 0)
          .Set(&Slide::after, sides[1], "padding", 0);
    } else {
      sliding_.Pad(args.padding, "padding");
    }
    RequireWithin("groups", args.groups, 1, INT32_MAX);
    const int64_t whole = args.weight.dims[0];
    const int64_t grouped = CheckedProduct(args.weight.dims[1], args.groups);
    if (whole % args.groups != 0 || args.input.dims[1] != (args.transposed ? whole : grouped)) {
      FailInvalid("weight has shape {}, which does not suit {} channels in {} groups",
                  ShapeText(args.weight.shape()), args.input.dims[1], args.groups);
    }
    shape_ = {args.input.dims[0], args.transposed ? grouped : whole};
    if (args.transposed) {
      AppendTransposedLengths();
    } else {
      shape_ = sliding_.CountWindows().After(shape_, &Slide::count);
    }
  }

  const Shape& shape() const { return shape_; }

  void Build(Plan& plan) const {
    // The columns are many times as large as the input, so only a few samples are taken at once.
    constexpr int64_t kMostColumnElements = 1 << 22;
    if (args_.out.Count() == 0) return;
    const int64_t channels =
        std::max((args_.transposed ? args_.out : args_.input).dims[1], int64_t{1});
    const int64_t at_once =
        std::max<int64_t>(kMostColumnElements / channels / sliding_.ProductOf(&Slide::size) /
                              sliding_.ProductOf(&Slide::count),
                          1);
    const Tensor weight =
        Reshaped(plan, args_.weight,
                 Shape{args_.groups, args_.weight.dims[0] / args_.groups,
                       CheckedProduct(args_.weight.dims[1], sliding_.ProductOf(&Slide::size))});
    for (int64_t first = 0; first < args_.out.dims[0]; first += at_once) {
      const int64_t samples = std::min(at_once, args_.out.dims[0] - first);
      const Tensor input = Narrowed(args_.input, 0, first, samples);
      const Tensor out = Narrowed(args_.out, 0, first, samples);
      if (args_.transposed) {
        AddTransposed(plan, input, weight, out);
      } else {
        AddForward(plan, input, weight, out);
      }
    }
  }

 private:
  static size_t DimensionsOf(const Argument& weight) {
    RequireRank(weight, 3, 5);
    RequireChannelsFirst(weight);
    return weight.rank - 2;
  }

  // Here the windows slide over the output, and there is one for each element of the input.
  void AppendTransposedLengths() {
    Sliding extra = sliding_;
    extra.Set(&Slide::count, args_.outputPadding, "outputPadding", 0);
    for (size_t i = 0; Slide & slide : sliding_.slides()) {
      slide.count = sliding_.LengthOf(i);
      const int64_t added = extra.slides()[i++].count;
      RequireWithin("outputPadding", added, 0, std::max(slide.stride, slide.dilation) - 1);
      const int64_t length =
          slide.count == 0 ? 0 : slide.Span(slide.count) + added - slide.before - slide.after;
      RequireWithin("a length of the output", length, 1, kMaxViewSize);
      shape_.Append(length);
    }
  }

  Shape MatricesOf(const Tensor& tensor, int64_t rows) const {
    return {tensor.dims[0], args_.groups, rows, sliding_.ProductOf(&Slide::count)};
  }

  void AddForward(Plan& plan, const Tensor& input, const Tensor& weight, const Tensor& out) const {
    const Tensor columns = Reshaped(plan, sliding_.ColumnsOf(sliding_.Padded(plan, input, 0)),
                                    MatricesOf(input, weight.dims[2]));
    const Tensor bias = args_.bias == nullptr
                            ? kAbsent
                            : Reshaped(plan, *args_.bias, Shape{args_.groups, weight.dims[1], 1});
    WriteReshaped(plan, out, MatricesOf(out, weight.dims[1]),
                  [&](const Tensor& result) { AddGemm(plan, weight, columns, bias, result); });
  }

  // Windows overlap, so each place within a window is added by a step of its own.
  void AddTransposed(Plan& plan, const Tensor& input, const Tensor& weight,
                     const Tensor& out) const {
    const Tensor products = plan.PrivateTemporary(ACL_FLOAT, MatricesOf(input, weight.dims[2]));
    AddGemm(plan, Transposed(weight, 1, 2),
            Reshaped(plan, input, MatricesOf(input, weight.dims[1])), kAbsent, products);
    Shape uncut(out.shape());
    for (size_t dim = 2; const Slide& slide : sliding_.slides())
      uncut[dim++] += slide.before + slide.after;
    Tensor sums = plan.PrivateTemporary(ACL_FLOAT, uncut);
    Tensor start = args_.bias != nullptr ? Tensor(*args_.bias) : plan.Number(ACL_FLOAT, 0);
    while (start.rank + 1 < out.rank) start = Inserted(start, start.rank);
    plan.Copy(start, sums);
    const Tensor targets = sliding_.ColumnsOf(sums);
    const Tensor terms = Reshaped(plan, products, targets.shape());
    for (int64_t place = 0; place < sliding_.ProductOf(&Slide::size); ++place) {
      Tensor target = targets;
      Tensor term = terms;
      for (int64_t rest = place; const Slide& slide : sliding_.slides()) {
        target = Selected(target, 2, rest % slide.size);
        term = Selected(term, 2, rest % slide.size);
        rest /= slide.size;
      }
      plan.Map({&kAddFunction, ACL_FLOAT, {1}}, {target, term}, target);
    }
    for (size_t i = 0; i < sliding_.slides().size(); ++i)
      sums = Narrowed(sums, 2 + i, sliding_.slides()[i].before, out.dims[2 + i]);
    plan.Copy(sums, out);
  }

  const ConvolutionArguments& args_;
  Sliding sliding_;
  Shape shape_;  // of the output
};

inline void Infer(const ConvolutionArguments& args, Outputs& outputs) {
  RequireCubeMathType(args.cubeMathType);
  const TensorView out = ConvolutionCall(args).shape().AsView();
  if (args.bias != nullptr)
    RequireShape(*args.bias, Shape{out.dims[1]}, "one for each channel of out");
  outputs.Expect(args.out, {.like = out,
                            .dtype = args.input.dtype,
                            .shape_reason = "as the windows give",
                            .may_be_converted = true});
}

inline void Build(const ConvolutionArguments& args, Plan& plan) {
  ConvolutionCall(args).Build(plan);
}

}  // namespace foothill
