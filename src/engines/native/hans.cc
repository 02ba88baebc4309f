#include "codec/hans.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/settings.h"
#include "codec/histogram.h"
#include "engines/native/primitives.h"

namespace foothill::native {

void Run(const HansEncodeStep& step, const BoundStep& bound) {
  const TensorView& input = bound.views[HansEncodeStep::kInput];
  const codec::HansEncoding job{
      .elements = input.data(),
      .count = input.Count(),
      .element_bytes = static_cast<size_t>(input.element_bytes),
      .cores = codec::HansCores(input.Count(), CurrentSettings().soc->vector_cores),
      .reshuff = step.reshuff,
      .mantissa = bound.views[HansEncodeStep::kMantissa].data(),
      .fixed = bound.BytesOf(HansEncodeStep::kFixed),
      .var = bound.BytesOf(HansEncodeStep::kVar),
  };
  uint8_t* stored_pdf = bound.views[HansEncodeStep::kPdf].data();
  codec::Pdf pdf{};
  if (step.statistic) {
    std::ranges::copy(codec::CountSymbols(job.elements, job.count, job.element_bytes), pdf.begin());
    StoreAs(pdf, stored_pdf);
  } else {
    pdf = LoadAs<codec::Pdf>(stored_pdf);
  }
  codec::HansEncode(job, pdf);
}

void Run(const HansDecodeStep& step, const BoundStep& bound) {
  const TensorView& out = bound.views[HansDecodeStep::kOut];
  const codec::HansDecoding job{
      .elements = out.data(),
      .count = out.Count(),
      .element_bytes = static_cast<size_t>(out.element_bytes),
      .reshuff = step.reshuff,
      .mantissa = bound.views[HansDecodeStep::kMantissa].data(),
      .fixed = bound.BytesOf(HansDecodeStep::kFixed),
      .var = bound.BytesOf(HansDecodeStep::kVar),
  };
  codec::HansDecode(job, LoadAs<codec::Pdf>(bound.views[HansDecodeStep::kPdf].data()));
}

}  // namespace foothill::native
