#include <algorithm>

#include "base/bytes.h"
#include "base/settings.h"
#include "codec/hans.h"
#include "codec/histogram.h"
#include "ops/hans/parameters.h"
#include "ops/staging.h"

namespace foothill {

void NativeHansEncode(const Operator& /*self*/, const Arguments& arguments, uint8_t* workspace) {
  namespace at = hans_encode;
  const TensorView& input = arguments.Tensor(at::kInput);
  Staging staging(arguments, workspace);
  const codec::HansEncoding job{
      .elements = staging.Read(at::kInput).data(),
      .count = input.Count(),
      .element_bytes = static_cast<size_t>(input.element_bytes),
      .cores = codec::HansCores(input.Count(), CurrentSettings().soc->vector_cores),
      .reshuff = arguments.Flag(at::kReshuff),
      .mantissa = staging.Overwrite(at::kMantissa).data(),
      .fixed = staging.Modify(at::kFixed),  // its unused bytes keep their values
      .var = staging.Modify(at::kVar),
  };
  codec::Pdf pdf{};
  if (arguments.Flag(at::kStatistic)) {
    std::ranges::copy(codec::CountSymbols(job.elements, job.count, job.element_bytes), pdf.begin());
    StoreAs(pdf, staging.Overwrite(at::kPdf).data());
  } else {
    pdf = LoadAs<codec::Pdf>(staging.Read(at::kPdf).data());
  }
  codec::HansEncode(job, pdf);
  staging.WriteBack();
}

void NativeHansDecode(const Operator& /*self*/, const Arguments& arguments, uint8_t* workspace) {
  namespace at = hans_decode;
  const TensorView& out = arguments.Tensor(at::kOut);
  Staging staging(arguments, workspace);
  const codec::HansDecoding job{
      .elements = staging.Overwrite(at::kOut).data(),
      .count = out.Count(),
      .element_bytes = static_cast<size_t>(out.element_bytes),
      .reshuff = arguments.Flag(at::kReshuff),
      .mantissa = staging.Read(at::kMantissa).data(),
      .fixed = staging.Read(at::kFixed),
      .var = staging.Read(at::kVar),
  };
  codec::HansDecode(job, LoadAs<codec::Pdf>(staging.Read(at::kPdf).data()));
  staging.WriteBack();
}

}  // namespace foothill
