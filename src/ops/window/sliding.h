// The windows that convolution and pooling slide over the last dimensions of a tensor.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/term.h"
#include "ops/window/rows.h"

namespace foothill {

// How windows slide along one dimension.
struct Slide {
  int64_t Extent() const { return dilation * (size - 1) + 1; }
  int64_t Span(int64_t windows) const { return CheckedProduct(windows - 1, stride) + Extent(); }

  int64_t size = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0;  // These two are the padding.
  int64_t after = 0;
  int64_t count = 0;  // of windows
};

class Sliding {
 public:
  Sliding(const Argument& input, size_t dimensions) : input_(input), dimensions_(dimensions) {
    RequireRank(input, dimensions + 1, dimensions + 2);
    RequireChannelsFirst(input);
    if (!FitsSizeLimit(Shape(input.shape().last(dimensions)).AsView()))
      FailInvalid("{} has shape {}, which is too large", input.Name(), ShapeText(input.shape()));
  }

  // A list has a value for each dimension, or one for all. An empty one changes nothing.
  Sliding& Set(int64_t Slide::*member, std::span<const int64_t> values, std::string_view name,
               int64_t least) {
    if (values.size() > 1 && values.size() != dimensions_)
      FailInvalid("{} has {} elements; it must have 1 or {}", name, values.size(), dimensions_);
    for (size_t i = 0; i < dimensions_ && !values.empty(); ++i) {
      slides_[i].*member = values[values.size() == 1 ? 0 : i];
      RequireWithin(name, slides_[i].*member, least, kMostSlide);
    }
    return *this;
  }

  Sliding& Pad(std::span<const int64_t> padding, std::string_view name) {
    return Set(&Slide::before, padding, name, 0).Set(&Slide::after, padding, name, 0);
  }

  // With `rounds_up`, a last window may hang over the padding's end, if it starts before the
  // padding.
  Sliding& CountWindows(bool rounds_up = false) {
    for (size_t i = 0; i < dimensions_; ++i) {
      Slide& slide = slides_[i];
      const int64_t room = LengthOf(i) + slide.before + slide.after - slide.Extent() +
                           (rounds_up ? slide.stride - 1 : 0);
      if (room < 0 || LengthOf(i) == 0) {
        FailInvalid(
            "{} has shape {}, which with its padding has no room for a window that spans {}",
            input_.Name(), ShapeText(input_.shape()), slide.Extent());
      }
      slide.count = room / slide.stride + 1;
      if (rounds_up && (slide.count - 1) * slide.stride >= LengthOf(i) + slide.before)
        --slide.count;
    }
    return *this;
  }

  std::span<Slide> slides() { return {slides_.data(), dimensions_}; }
  std::span<const Slide> slides() const { return {slides_.data(), dimensions_}; }
  int64_t LengthOf(size_t i) const { return input_.dims[input_.rank - dimensions_ + i]; }

  // Returns these leading dimensions, followed by that member of each slide.
  Shape After(Shape leading, int64_t Slide::*member) const {
    for (const Slide& slide : slides()) leading.Append(slide.*member);
    return leading;
  }

  int64_t ProductOf(int64_t Slide::*member) const {
    int64_t product = 1;
    for (const Slide& slide : slides()) product = CheckedProduct(product, slide.*member);
    return product;
  }

  // Returns the tensor, or a padded copy of it, which has room for all the windows.
  Tensor Padded(Plan& plan, const Tensor& tensor, Real filler) const {
    const size_t first = tensor.rank - dimensions_;
    Shape shape(tensor.shape());
    std::array<int64_t, kMaxRank> corner{};
    bool fits = true;
    for (size_t i = 0; i < dimensions_; ++i) {
      corner[first + i] = slides_[i].before;
      shape[first + i] = slides_[i].Span(slides_[i].count);
      fits = fits && slides_[i].before == 0 && shape[first + i] <= tensor.dims[first + i];
    }
    if (fits) return tensor;
    const Tensor padded = plan.PrivateTemporary(tensor.dtype, shape);
    AddPadded(plan, tensor, corner, filler, padded);
    return padded;
  }

  // Returns a view with the dimensions (..., counts..., sizes...).
  Tensor WindowsOf(Tensor padded) const {
    for (size_t dim = padded.rank - dimensions_; const Slide& slide : slides())
      padded = Windows(padded, dim++, slide.count, slide.stride, slide.size, slide.dilation);
    return padded;
  }

  // Returns a view with the dimensions (..., sizes..., counts...).
  Tensor ColumnsOf(const Tensor& padded) const {
    Tensor view = WindowsOf(padded);
    for (size_t i = 0; i < dimensions_; ++i) view = MovedLast(view, padded.rank - dimensions_);
    return view;
  }

  // Adds terms of the shape (..., sizes..., counts...) to their places in the windows of an image,
  // and writes the sums plus `start` to `out`. Windows overlap, so each place in them takes a step.
  void AddOverlapping(Plan& plan, const Tensor& terms, const Tensor& start,
                      const Tensor& out) const {
    const size_t first = out.rank - dimensions_;
    Shape uncut(out.shape());
    for (size_t dim = first; const Slide& slide : slides()) {
      uncut[dim] = std::max(uncut[dim] + slide.before, slide.Span(slide.count));
      ++dim;
    }
    Tensor sums = plan.PrivateTemporary(SumDtypeFor(out.dtype), uncut);
    plan.Copy(start, sums);
    const Tensor targets = ColumnsOf(sums);
    for (int64_t place = 0; place < ProductOf(&Slide::size); ++place) {
      Tensor target = targets;
      Tensor term = terms;
      for (int64_t rest = place; const Slide& slide : slides()) {
        target = Selected(target, first, rest % slide.size);
        term = Selected(term, first, rest % slide.size);
        rest /= slide.size;
      }
      plan.Map({&kAddFunction, sums.dtype, {1}}, {target, term}, target);
    }
    for (size_t i = 0; i < dimensions_; ++i)
      sums = Narrowed(sums, first + i, slides_[i].before, out.dims[first + i]);
    plan.Copy(sums, out);
  }

 private:
  // The product of two such numbers, plus a length, cannot overflow.
  static constexpr int64_t kMostSlide = INT32_MAX;

  const Argument& input_;
  size_t dimensions_;
  std::array<Slide, 3> slides_{};
};

}  // namespace foothill
