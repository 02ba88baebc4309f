#include "codec/golden_inputs.h"
#include "codec/hans.h"
#include "codec/hans_inputs.h"
#include "support/hans_calls.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

TEST(Golden, StreamsDecode) {
  for (const GoldenCase& golden : GoldenCases()) {
    SCOPED_TRACE(golden.file);
    const Bytes input = GoldenInput(golden);
    const Compressed stored = Stored(golden, input);
    EXPECT_EQ(stored.DecodeByReference().block_modes, golden.block_modes);
    ForEachSimdTarget([&] { EXPECT_TRUE(Restores(stored, input)); });
  }
}

TEST(Golden, EncoderWritesTheSameBytes) {
  for (const GoldenCase& golden : GoldenCases()) {
    SCOPED_TRACE(golden.file);
    const Bytes input = GoldenInput(golden);
    const Compressed stored = Stored(golden, input);
    ForEachSimdTarget([&] {
      Bytes mantissa(stored.mantissa.size());
      Bytes fixed(golden.fixed_bytes);
      Bytes var(input.size());
      codec::HansEncode({input.data(), stored.count, golden.element_bytes, golden.cores,
                         golden.reshuff, mantissa.data(), fixed, var},
                        stored.pdf);
      fixed.resize(stored.fixed.size());
      var.resize(stored.var.size());
      EXPECT_TRUE(SameBytes(mantissa, stored.mantissa));
      EXPECT_TRUE(SameBytes(fixed, stored.fixed));
      EXPECT_TRUE(SameBytes(var, stored.var));
    });
  }
}

}  // namespace
}  // namespace foothill::test
