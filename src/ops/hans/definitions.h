#pragma once

#include "base/settings.h"
#include "codec/hans_layout.h"
#include "ops/hans/rows.h"

namespace foothill {

// These rules are the same for encoding and for decoding.
inline void RequireHansSizes(const Argument& whole, const Argument& pdf, const Argument& mantissa,
                             const Argument& fixed) {
  if (pdf.Count() != 256 || pdf.rank > 2 || pdf.shape().back() != 256) {
    FailInvalid("{} has shape {}; it must be (1, 256) or (256)", pdf.Name(),
                ShapeText(pdf.shape()));
  }
  const int64_t count = whole.Count();
  if (count % codec::kHansLoop != 0 || count < codec::kHansLeastPerCore ||
      count > codec::kHansMaxElements) {
    FailInvalid("{} has {} elements; it must have a multiple of {}, from {} to {}", whole.Name(),
                count, codec::kHansLoop, codec::kHansLeastPerCore, codec::kHansMaxElements);
  }
  if (mantissa.Bytes() != whole.Bytes() - count) {
    FailInvalid("{} has {} bytes; it must have {}, which is {} for each element", mantissa.Name(),
                mantissa.Bytes(), whole.Bytes() - count, whole.element_bytes - 1);
  }
  if (fixed.Bytes() < codec::kHansHeaderBytes) {
    FailInvalid("{} has {} bytes; the header alone needs {}", fixed.Name(), fixed.Bytes(),
                codec::kHansHeaderBytes);
  }
}

inline int HansCoresFor(const Tensor& input) {
  return codec::HansCores(input.Count(), CurrentSettings().soc->vector_cores);
}

inline void Infer(const HansEncodeArguments& args, Outputs& outputs) {
  for (const Argument* out : {&args.mantissaOut, &args.fixedOut, &args.varOut})
    outputs.Accept(*out);
  RequireHansSizes(args.inputTensor, args.pdfRef, args.mantissaOut, args.fixedOut);
  RequireOutputsApart(args.all);
  const int cores = HansCoresFor(args.inputTensor);
  const int64_t bound = codec::HansBound(args.inputTensor.Count(), cores);
  const int64_t room = args.fixedOut.Bytes() + (args.reshuff ? 0 : args.varOut.Bytes());
  if (room < bound) {
    FailInvalid(
        "{} {} bytes; {} elements on {} cores need {}",
        args.reshuff ? "with reshuff, fixedOut alone has" : "fixedOut and varOut together have",
        room, args.inputTensor.Count(), cores, bound);
  }
}

inline void Build(const HansEncodeArguments& args, Plan& plan) {
  // Ascend needs a workspace of the bound's size for reshuff. The native kernel never touches that,
  // but asks for it too, so that a program that works here allocates it.
  const int64_t scratch_bytes =
      args.reshuff ? codec::HansBound(args.inputTensor.Count(), HansCoresFor(args.inputTensor)) : 0;
  // The unused bytes of fixedOut and varOut keep their values.
  plan.Add(HansEncodeStep{.statistic = args.statistic, .reshuff = args.reshuff},
           {Read(args.inputTensor), args.statistic ? Write(args.pdfRef) : Read(args.pdfRef),
            Write(args.mantissaOut), Modify(args.fixedOut), Modify(args.varOut)},
           static_cast<uint64_t>(scratch_bytes));
}

inline void Infer(const HansDecodeArguments& args, Outputs& outputs) {
  outputs.Accept(args.out);
  RequireHansSizes(args.out, args.pdf, args.mantissa, args.fixed);
  RequireOutputsApart(args.all);
}

inline void Build(const HansDecodeArguments& args, Plan& plan) {
  plan.Add(
      HansDecodeStep{.reshuff = args.reshuff},
      {Read(args.mantissa), Read(args.fixed), Read(args.var), Read(args.pdf), Write(args.out)});
}

}  // namespace foothill
