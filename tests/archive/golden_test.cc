// The files in tests/golden_fh are never made again. Their originals are, by the code here.
#include "archive/files.h"
#include "support/stream_file.h"

namespace foothill::test {
namespace {

struct GoldenArchive {
  std::string name;
  std::string dtype;
  Bytes original;
  std::string modes;  // of its tensors
};

std::vector<GoldenArchive> GoldenArchives() {
  SafetensorsBuilder model;
  model.Add("odd", "U8", 1, Bytes(50001, 7));
  model.Add("weight", "BF16", 2, DiceElements(30000, 2, 2, 0));
  model.Gap({1, 2, 3});
  // Its chunk of floats starts with loose bytes.
  SafetensorsBuilder unaligned;
  unaligned.Add("odd", "U8", 1, Bytes(3, 7));
  unaligned.Add("weight", "F32", 4, DiceElements(9000, 4, 9, 3));
  return {{"v1_lead", "", unaligned.File(), "wide+wide+narrow+narrow wide+wide+narrow+narrow"},
          {"v1_empty", "", {}, ""},
          {"v1_stored", "", DiceElements(50, 2, 100), ""},
          {"v1_fp8", "fp8", DiceElements(3000, 1, 12), "wide"},
          {"v1_fp16", "fp16", DiceElements(3000, 2, 12, 2), "wide+narrow"},
          {"v1_bf16", "bf16", DiceElements(2001, 2, 3), "narrow+raw"},
          {"v1_fp32", "fp32", DiceElements(4000, 4, 40, 0), "wide+narrow+constant+constant"},
          {"v1_fp64", "fp64", DiceElements(1000, 8, 2), "narrow+raw+raw+raw+raw+raw+raw+raw"},
          {"v1_safetensors", "", model.File(), "zstd narrow+narrow"}};
}

TEST(GoldenArchives, OpenWhole) {
  ForEachSimdTarget([] {
    for (const GoldenArchive& golden : GoldenArchives()) {
      SCOPED_TRACE(golden.name);
      const Bytes packed = ReadFile(FOOTHILL_GOLDEN_DIR "_fh/" + golden.name + ".fh");
      EXPECT_TRUE(SameBytes(Unpack(packed, golden.original.size()), golden.original));
      archive::Reader reader(packed.data(), packed.size());
      std::string modes;
      for (const archive::Tensor& tensor : reader.tensors())
        modes.append(modes.empty() ? "" : " ").append(reader.Examine(tensor).mode);
      EXPECT_EQ(modes, golden.modes);
      // Only zstd's bytes may differ between machines.
      EXPECT_TRUE(golden.dtype.empty() || Pack(golden.original, {golden.dtype}) == packed);
    }
  });
}

Bytes OneTensor(const std::string& name, std::string_view dtype, const Bytes& bytes) {
  SafetensorsBuilder model;
  model.Add(name, dtype, 2, bytes);
  return model.File();
}

std::vector<GoldenArchive> GoldenArchivesOfVersion2() {
  GgufBuilder gguf;
  gguf.Add("weight", 8, 32 * 2500, DiceElements(2500, 34, 2, 1));
  SafetensorsBuilder tied;
  for (const char* name : {"first", "second"})
    tied.Add(name, "BF16", 2, DiceElements(1 << 17, 2, 1, 0));
  return {
      {"v2_base", "", OneTensor("layer.weight", "BF16", DiceElements(3000, 2, 3)), "wide+raw"},
      {"v2_difference", "",
       OneTensor("model.layer.weight", "BF16", Nudged(DiceElements(3000, 2, 3), 2)), "difference"},
      {"v2_blocks", "", gguf.File(), "blocks"},
      {"v2_repeat", "", tied.File(), "narrow+narrow repeat"},
      {"v2_cast", "", OneTensor("weight", "F16", WithoutLowBits(DiceElements(20003, 2, 12))),
       "cast from bf16"}};
}

TEST(GoldenArchives, OfVersion2OpenWhole) {
  const archive::Base base({FOOTHILL_GOLDEN_DIR "_fh/v2_base.fh"});
  ForEachSimdTarget([&] {
    for (const GoldenArchive& golden : GoldenArchivesOfVersion2()) {
      SCOPED_TRACE(golden.name);
      const std::string path = FOOTHILL_GOLDEN_DIR "_fh/" + golden.name + ".fh";
      EXPECT_TRUE(SameBytes(UnpackAgainst(ReadFile(path), base), golden.original));
      archive::Reader reader(path, base);
      std::string modes;
      for (const archive::Tensor& tensor : reader.tensors())
        modes.append(modes.empty() ? "" : " ").append(reader.Examine(tensor).mode);
      EXPECT_EQ(modes, golden.modes);
    }
  });
}

}  // namespace
}  // namespace foothill::test
