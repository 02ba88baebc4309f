// Infer and Build for one-hot vectors, and for the embeddings that do more than pick rows.
#pragma once

#include <algorithm>
#include <numeric>

#include "ops/comparison/rows.h"
#include "ops/indexing/rows.h"
#include "ops/norm.h"
#include "ops/routine.h"

namespace foothill {

inline void Infer(const OneHotArguments& args, Outputs& outputs) {
  RequireWithin("numClasses", args.numClasses, 0, INT32_MAX);
  for (const Argument* value : {&args.onValue, &args.offValue})
    RequireCount(value, 1, "a single number");
  const Tensor first{Shape{args.numClasses}.Append(args.self.shape()).AsView(), {}};
  outputs.Expect(
      args.out,
      {.like = Shape(Moved(first, 0, DimensionOf(first, args.axis, "axis")).shape()).AsView(),
       .dtype = args.onValue.dtype,
       .shape_reason = "self's shape with the classes"});
}

inline void Build(const OneHotArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  std::vector<int64_t> classes(args.numClasses);
  std::iota(classes.begin(), classes.end(), 0);
  const Tensor out = MovedLast(args.out, DimensionOf(args.out, args.axis));
  plan.Map({&kEqTensorFunction, ACL_INT64},
           {Inserted(args.self, args.self.rank), plan.Constant(ACL_INT64, classes)}, out);
  plan.Map({&kSWhereFunction, out.dtype},
           {out, Reshaped(plan, args.onValue, {}), Reshaped(plan, args.offValue, {})}, out);
}

inline void Infer(const EmbeddingRenormArguments& args, Outputs& /*outputs*/) {
  RequireRank(args.selfRef, 2, 2);
}

// A row that is named twice is written twice, with the same values.
inline void Build(const EmbeddingRenormArguments& args, Plan& plan) {
  const Tensor index = Reshaped(plan, args.indices, Shape{args.indices.Count()});
  const Tensor rows =
      plan.PrivateTemporary(args.selfRef.dtype, Shape{index.dims[0], args.selfRef.dims[1]});
  AddGather(plan, args.selfRef, 0, index, rows);
  AddRenormed(plan, rows, args.normType, args.maxNorm, rows);
  AddScatter(plan, args.selfRef, 0, SpreadIndex(index, 0, rows), rows);
}

enum BagMode : int64_t { kSummedBags, kAveragedBags, kGreatestOfBags };

inline void Infer(const EmbeddingBagArguments& args, Outputs& outputs) {
  RequireRank(args.weight, 2, 2);
  RequireRank(args.indices, 1, 1);
  RequireRank(args.offsets, 1, 1);
  RequireWithin("mode", args.mode, kSummedBags,
                args.perSampleWeights != nullptr ? kSummedBags : kGreatestOfBags);
  if (args.perSampleWeights != nullptr) RequireShapeOf(*args.perSampleWeights, args.indices);
  const Shape shape{args.offsets.dims[0] - (args.includeLastOffset ? 1 : 0), args.weight.dims[1]};
  outputs.Expect(
      args.output,
      {.like = shape.AsView(), .dtype = args.weight.dtype, .shape_reason = "a row for each bag"});
  for (const Argument* out : {&args.offset2bag, &args.bagSize, &args.maxIndices})
    outputs.Accept(*out);
  if (args.offset2bag.Count() != 0) RequireShapeOf(args.offset2bag, args.indices);
  if (args.bagSize.Count() != args.offsets.Count())
    RequireCount(&args.bagSize, args.output.dims[0], "one for each bag");
  if (args.mode == kGreatestOfBags) RequireShapeOf(args.maxIndices, args.output);
}

inline void Build(const EmbeddingBagArguments& args, Plan& plan) {
  const int64_t bags = args.output.dims[0];
  const int64_t width = args.weight.dims[1];
  const Tensor picked =
      plan.PrivateTemporary(args.weight.dtype, Shape{args.indices.dims[0], width});
  AddGather(plan, args.weight, 0, args.indices, picked);
  AddRoutine(
      plan, 1,
      {Read(picked), Read(args.indices), Read(args.offsets), Read(OrAbsent(args.perSampleWeights)),
       Write(args.output), Write(args.offset2bag), Write(args.bagSize), Write(args.maxIndices)},
      [bags, width, mode = args.mode, padding = args.paddingIdx](
          Given<double> rows, Given<int64_t> indices, Given<int64_t> offsets, Given<double> weights,
          Each<double> out, Each<int64_t> owners, Each<int64_t> sizes, Each<int64_t> winners) {
        for (int64_t bag = 0; bag < bags; ++bag) {
          const int64_t end =
              bag + 1 < std::ssize(offsets) ? offsets[bag + 1] : std::ssize(indices);
          RequireWithin("the end of a bag", end, 0, std::ssize(indices));
          RequireWithin("an offset", offsets[bag], 0, end);
          const Each<double> row = out.subspan(bag * width, width);
          for (int64_t i = offsets[bag]; i < end; ++i) {
            if (!owners.empty()) owners[i] = bag;
            if (indices[i] == padding) continue;
            ++sizes[bag];
            for (int64_t column = 0; column < width; ++column) {
              const double value = rows[i * width + column];
              if (mode != kGreatestOfBags) {
                row[column] += weights.empty() ? value : value * weights[i];
              } else if (sizes[bag] == 1 || value > row[column]) {
                row[column] = value;
                winners[bag * width + column] = indices[i];
              }
            }
          }
          if (mode != kAveragedBags || sizes[bag] == 0) continue;
          for (double& sum : row) sum /= static_cast<double>(sizes[bag]);
        }
      });
}

}  // namespace foothill
