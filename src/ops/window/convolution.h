// Infer and Build for Im2col, and for Convolution, which is a Gemm of such columns.
#pragma once

#include <algorithm>

#include "ops/arithmetic/rows.h"
#include "ops/window/rows.h"
#include "ops/window/sliding.h"

namespace foothill {

template <class Args>
Sliding UnfoldingOf(const Args& args, const Argument& image) {
  RequireWithin("the length of kernelSize", std::ssize(args.kernelSize), 1, 2);
  return Sliding(image, 2)
      .Set(&Slide::size, args.kernelSize, "kernelSize", 1)
      .Set(&Slide::dilation, args.dilation, "dilation", 1)
      .Set(&Slide::stride, args.stride, "stride", 1)
      .Pad(args.padding, "padding")
      .CountWindows();
}

inline Shape ColumnsShape(const Sliding& sliding, const Argument& image) {
  return Shape(image.shape().first(image.rank - 3))
      .Append(CheckedProduct(image.dims[image.rank - 3], sliding.ProductOf(&Slide::size)))
      .Append(sliding.ProductOf(&Slide::count));
}

inline void Infer(const Im2colArguments& args, Outputs& outputs) {
  outputs.Expect(args.out, {.like = ColumnsShape(UnfoldingOf(args, args.self), args.self).AsView(),
                            .dtype = args.self.dtype,
                            .shape_reason = "a column for each window"});
}

inline void Infer(const Im2colBackwardArguments& args, Outputs& outputs) {
  outputs.Accept(args.out);
  RequireShape(args.gradOutput, ColumnsShape(UnfoldingOf(args, args.out), args.out),
               "a column for each window of out");
  RequireShape(args.out, Shape(args.out.shape().first(args.out.rank - 2)).Append(args.inputSize),
               "as inputSize says");
}

inline void Build(const Im2colBackwardArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const Sliding sliding = UnfoldingOf(args, args.out);
  const Shape channels(args.out.shape().first(args.out.rank - 2));
  const Shape terms = sliding.After(sliding.After(channels, &Slide::size), &Slide::count);
  sliding.AddOverlapping(plan, Reshaped(plan, args.gradOutput, terms), plan.Number(ACL_FLOAT, 0),
                         args.out);
}

inline void Build(const Im2colArguments& args, Plan& plan) {
  const Sliding sliding = UnfoldingOf(args, args.self);
  const Tensor columns = sliding.ColumnsOf(sliding.Padded(plan, args.self, 0));
  plan.Copy(columns, Reshaped(plan, args.out, columns.shape()));
}

struct ConvolutionForm {
  Argument input;
  Argument weight;
  std::vector<int64_t> stride{};
  std::vector<int64_t> padding{};
  std::vector<int64_t> dilation{};
  bool transposed = false;
  std::vector<int64_t> output_padding{};
  int64_t groups = 1;
};

template <OneOf<ConvolutionArguments, ConvolutionBackwardArguments> Args>
ConvolutionForm FormOf(const Args& args) {
  return {args.input,    args.weight,     args.stride,        args.padding,
          args.dilation, args.transposed, args.outputPadding, args.groups};
}

inline ConvolutionForm FormOf(const ConvDepthwise2dArguments& args) {
  RequireRank(args.input, 4, 4);
  return {.input = args.input,
          .weight = args.weight,
          .stride = args.stride,
          .padding = args.padding,
          .dilation = args.dilation,
          .groups = args.input.dims[1]};
}

// Returns the signal of a ConvTbc with its time last.
inline Argument TimeLast(Argument signal) {
  RequireRank(signal, 3, 3);
  static_cast<Tensor&>(signal) = MovedLast(signal, 0);
  return signal;
}

template <OneOf<ConvTbcArguments, ConvTbcBackwardArguments> Args>
ConvolutionForm FormOf(const Args& args) {
  Argument weight = TimeLast(args.weight);
  static_cast<Tensor&>(weight) = Transposed(weight, 0, 1);
  return {.input = TimeLast(args.input), .weight = weight, .padding = {args.pad}};
}

class ConvolutionCall {
 public:
  explicit ConvolutionCall(ConvolutionForm form)
      : args_(std::move(form)), sliding_(args_.input, DimensionsOf(args_.weight)) {
    const ConvolutionForm& args = args_;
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

  // The windows lie in the wide tensor, and the narrow one has an element for each of them. A
  // convolution goes from wide to narrow, and its transpose the other way.
  void AddProduct(Plan& plan, bool widens, const Tensor& from, const Tensor* bias,
                  const Tensor& to) const {
    if (to.Count() == 0) return;
    const Tensor weight = Reshaped(plan, args_.weight, WeightShape());
    InSamples(widens ? to : from, [&](int64_t first, int64_t samples) {
      const Tensor some_from = Narrowed(from, 0, first, samples);
      const Tensor some_to = Narrowed(to, 0, first, samples);
      return widens ? AddWidening(plan, some_from, weight, bias, some_to)
                    : AddNarrowing(plan, some_from, weight, bias, some_to);
    });
  }

  void AddWeightGradient(Plan& plan, const Tensor& wide, const Tensor& narrow,
                         const Tensor& out) const {
    if (out.Count() == 0) return;
    const Shape shape = WeightShape();
    Tensor sum = kAbsent;
    InSamples(wide, [&](int64_t first, int64_t samples) {
      // The samples join the windows, along which the product sums.
      const auto matrices = [&](const Tensor& tensor, size_t windows_at, int64_t rows) {
        return Reshaped(
            plan, Moved(tensor, 0, windows_at - 1),
            Shape{args_.groups, rows, CheckedProduct(samples, sliding_.ProductOf(&Slide::count))});
      };
      const Tensor columns =
          sliding_.ColumnsOf(sliding_.Padded(plan, Narrowed(wide, 0, first, samples), 0));
      const Tensor next = plan.PrivateTemporary(ACL_FLOAT, shape);
      AddGemm(plan, matrices(Narrowed(narrow, 0, first, samples), 2, shape.begin()[1]),
              Transposed(matrices(columns, wide.rank, shape.begin()[2]), 1, 2), sum, next);
      sum = next;
    });
    if (sum.Count() == 0) return plan.Fill(out, 0);
    Term(plan, sum).Store(&out);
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
    extra.Set(&Slide::count, args_.output_padding, "outputPadding", 0);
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

  Shape WeightShape() const {
    return {args_.groups, args_.weight.dims[0] / args_.groups,
            CheckedProduct(args_.weight.dims[1], sliding_.ProductOf(&Slide::size))};
  }

  // The columns are many times as large as the wide tensor, so only a few samples are taken at
  // once.
  void InSamples(const Tensor& wide, FunctionRef<void(int64_t, int64_t)> add) const {
    constexpr int64_t kMostColumnElements = 1 << 22;
    const int64_t at_once =
        std::max<int64_t>(kMostColumnElements / std::max<int64_t>(wide.dims[1], 1) /
                              sliding_.ProductOf(&Slide::size) / sliding_.ProductOf(&Slide::count),
                          1);
    for (int64_t first = 0; first < wide.dims[0]; first += at_once)
      add(first, std::min(at_once, wide.dims[0] - first));
  }

  void AddNarrowing(Plan& plan, const Tensor& input, const Tensor& weight, const Tensor* bias,
                    const Tensor& out) const {
    const Tensor columns = Reshaped(plan, sliding_.ColumnsOf(sliding_.Padded(plan, input, 0)),
                                    MatricesOf(input, weight.dims[2]));
    const Tensor terms =
        bias == nullptr ? kAbsent : Reshaped(plan, *bias, Shape{args_.groups, weight.dims[1], 1});
    WriteReshaped(plan, out, MatricesOf(out, weight.dims[1]),
                  [&](const Tensor& result) { AddGemm(plan, weight, columns, terms, result); });
  }

  void AddWidening(Plan& plan, const Tensor& input, const Tensor& weight, const Tensor* bias,
                   const Tensor& out) const {
    const Tensor products = plan.PrivateTemporary(ACL_FLOAT, MatricesOf(input, weight.dims[2]));
    AddGemm(plan, Transposed(weight, 1, 2),
            Reshaped(plan, input, MatricesOf(input, weight.dims[1])), kAbsent, products);
    Tensor start = bias != nullptr ? *bias : plan.Number(ACL_FLOAT, 0);
    while (start.rank + 1 < out.rank) start = Inserted(start, start.rank);
    const Shape terms =
        sliding_.After(sliding_.After(Shape(out.shape().first(2)), &Slide::size), &Slide::count);
    sliding_.AddOverlapping(plan, Reshaped(plan, products, terms), start, out);
  }

  ConvolutionForm args_;
  Sliding sliding_;
  Shape shape_;  // of the output
};

template <OneOf<ConvolutionArguments, ConvDepthwise2dArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireCubeMathType(args.cubeMathType);
  const TensorView out = ConvolutionCall(FormOf(args)).shape().AsView();
  if (args.bias != nullptr)
    RequireShape(*args.bias, Shape{out.dims[1]}, "one for each channel of out");
  outputs.Expect(args.out, {.like = out,
                            .dtype = args.input.dtype,
                            .shape_reason = "as the windows give",
                            .may_be_converted = true});
}

inline void Build(const ConvolutionArguments& args, Plan& plan) {
  ConvolutionCall(FormOf(args)).AddProduct(plan, args.transposed, args.input, args.bias, args.out);
}

inline void Infer(const ConvolutionBackwardArguments& args, Outputs& outputs) {
  RequireCubeMathType(args.cubeMathType);
  RequireShape(args.gradOutput, ConvolutionCall(FormOf(args)).shape(), "as the windows give");
  ExpectIfWanted(outputs, args.gradInput, args.outputMask, 0, args.input.shape(), args.input.dtype);
  ExpectIfWanted(outputs, args.gradWeight, args.outputMask, 1, args.weight.shape(),
                 args.weight.dtype);
  ExpectIfWanted(outputs, args.gradBias, args.outputMask, 2, Shape{args.gradOutput.dims[1]},
                 args.weight.dtype);
}

inline void Build(const ConvolutionBackwardArguments& args, Plan& plan) {
  const ConvolutionCall call(FormOf(args));
  if (const Argument* out = Wanted(args.gradInput, args.outputMask, 0))
    call.AddProduct(plan, !args.transposed, args.gradOutput, nullptr,
                    Reshaped(plan, *out, args.input.shape()));
  if (const Argument* out = Wanted(args.gradWeight, args.outputMask, 1))
    call.AddWeightGradient(plan, args.transposed ? args.gradOutput : args.input,
                           args.transposed ? args.input : args.gradOutput, *out);
  if (const Argument* out = Wanted(args.gradBias, args.outputMask, 2))
    Term(plan, args.gradOutput).Reduce(~DimensionsFrom(1, 2)).Store(out);
}

inline void Build(const ConvDepthwise2dArguments& args, Plan& plan) {
  ConvolutionCall(FormOf(args)).AddProduct(plan, false, args.input, args.bias, args.out);
}

template <OneOf<ConvTbcArguments, ConvTbcBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireCubeMathType(args.cubeMathType);
  Shape shape = ConvolutionCall(FormOf(args)).shape();
  RequireShape(args.bias, Shape{shape[1]}, "one for each channel of the result");
  shape = {shape[2], shape[0], shape[1]};
  if constexpr (requires { args.gradOutput; }) {
    RequireShape(args.gradOutput, shape, "as the windows give");
    outputs.Like(args.gradInput, args.input);
    outputs.Like(args.gradWeight, args.weight);
    outputs.Like(args.gradBias, args.bias);
  } else {
    outputs.Expect(
        args.out,
        {.like = shape.AsView(), .dtype = args.input.dtype, .shape_reason = "as the windows give"});
  }
}

inline void Build(const ConvTbcArguments& args, Plan& plan) {
  ConvolutionCall(FormOf(args))
      .AddProduct(plan, false, TimeLast(args.input), &args.bias, TimeLast(args.out));
}

inline void Build(const ConvTbcBackwardArguments& args, Plan& plan) {
  const ConvolutionCall call(FormOf(args));
  const Tensor g = TimeLast(args.gradOutput);
  call.AddProduct(plan, true, g, nullptr, TimeLast(args.gradInput));
  call.AddWeightGradient(plan, TimeLast(args.input), g, Transposed(args.gradWeight, 0, 2));
  Term(plan, args.gradOutput).Reduce(DimensionsFrom(0, 2)).Store(&args.gradBias);
}

}  // namespace foothill
