#include <filesystem>
#include <fstream>

#include "archive/files.h"
#include "archive/manifest.h"
#include "codec/differences.h"

namespace foothill::test {
namespace {

class Version2 : public testing::Test {
 protected:
  Version2() { std::filesystem::create_directories(folder_); }
  ~Version2() override { std::filesystem::remove_all(folder_); }

  std::string Saved(const std::string& name, const Bytes& bytes) const {
    const std::filesystem::path path = folder_ / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    return path;
  }

  const std::filesystem::path folder_ =
      testing::TempDir() + "version_2_" + std::to_string(getpid());
};

Bytes Model(const std::string& prefix, uint32_t nudges) {
  SafetensorsBuilder model;
  const auto add = [&](const char* name, const char* dtype, size_t width, size_t count) {
    Bytes bytes = DiceElements(count, width, 3, 8, static_cast<uint32_t>(count));
    for (uint32_t i = 1; i <= nudges; ++i) bytes = Nudged(bytes, width, i);
    model.Add(prefix + name, dtype, width, bytes);
  };
  add("a.odd", "U8", 1, 3);
  add("a.weight", "BF16", 2, 400'001);
  add("a.bias", "BF16", 2, 500);
  add("b.weight", "F32", 4, 200'000);
  add("c.weight", "F64", 8, 20'000);
  add("c.steps", "I64", 8, 2);
  return model.File();
}

int VersionOf(const Bytes& packed) { return packed[8]; }

TEST(Differences, FollowTheFormatsRule) {
  // These bf16 are 1 and its neighbours, -1 and the next below it, and the two zeros.
  const std::vector<uint16_t> base = {0x3F80, 0x3F80, 0x3F80, 0xBF80, 0x0000, 0x0000};
  const std::vector<uint16_t> tuned = {0x3F80, 0x3F81, 0x3F7F, 0xBF81, 0x8000, 0x0100};
  // The gaps are 0, 1, -1, -1, -1 and 256. They fold to 0, 2, 1, 1, 1 and 512, and each byte is
  // rotated.
  const std::vector<uint16_t> wanted = {0, 0x01, 0x80, 0x80, 0x80, 0x0100};
  ForEachSimdTarget([&] {
    std::vector<uint16_t> out(base.size());
    const auto bytes = [](const std::vector<uint16_t>& each) {
      return reinterpret_cast<const uint8_t*>(each.data());
    };
    codec::SubtractElements(2, bytes(tuned), bytes(base), out.size(),
                            reinterpret_cast<uint8_t*>(out.data()));
    EXPECT_EQ(out, wanted);
    for (const size_t width : {1, 2, 4, 8}) {
      const Bytes a = DiceElements(1001, width, 100), b = DiceElements(1001, width, 100, 8, 2);
      Bytes again(a.size());
      codec::SubtractElements(width, a.data(), b.data(), 1001, again.data());
      codec::AddDifferences(width, again.data(), b.data(), 1001, again.data());
      EXPECT_EQ(again, a);
    }
  });
}

TEST_F(Version2, ADifferenceNeedsOnlyItsBasesTensors) {
  const Bytes tuned = Model("new.", 1);
  const Bytes packed = PackAgainst(tuned, archive::Base({Saved("plain", Model("old.", 0))}));
  EXPECT_LT(packed.size(), tuned.size() / 6);
  Saved("folder/0.fh", Pack(Model("old.", 2)));
  Saved("folder/1.fh", Pack(Model("old.", 0)));
  for (const char* name : {"plain", "folder", "folder/1.fh"}) {
    const archive::Base base({folder_ / name});
    EXPECT_TRUE(SameBytes(UnpackAgainst(packed, base), tuned));
    EXPECT_EQ(archive::Reader(Saved("tuned.fh", packed), base).ReadTensor("new.a.bias"),
              Nudged(DiceElements(500, 2, 3, 8, 500), 2));
  }
  archive::Reader alone(packed.data(), packed.size());
  EXPECT_EQ(alone.Examine(alone.Find("new.b.weight")).mode, "difference");
  const Bytes cut(tuned.begin(), tuned.end() - 700'001);
  const archive::Base base({folder_ / "plain"});
  EXPECT_TRUE(SameBytes(UnpackAgainst(PackAgainst(cut, base), base), cut));
}

TEST_F(Version2, ABaseThatIsNotRightIsNamed) {
  const Bytes tuned = Model("", 1);
  Bytes changed = Model("", 0);
  const Bytes packed = PackAgainst(tuned, archive::Base({Saved("first", changed)}));
  changed[changed.size() / 2] ^= 1;
  Bytes written;
  EXPECT_SAYS(
      Complaint([&] {
        archive::Decompress(Trickle(packed), AppendTo(written),
                            archive::Base({Saved("second", changed)}));
      }),
      R"(the base "second" is wrong, or has changed: there are other values in its tensor "b.weight"; the archive was made against "first")");
  EXPECT_TRUE(std::ranges::equal(written, std::span(tuned).first(written.size())));
  EXPECT_SAYS(Complaint([&] { Unpack(packed, tuned.size()); }),
              R"(from the base "first", and no base was given)");
  EXPECT_SAYS(
      Complaint([&] { UnpackAgainst(packed, archive::Base({Saved("third", Model("x.", 0))})); }),
      "it has no tensor");
  EXPECT_SAYS(Complaint([&] { archive::Base({folder_ / "lost"}); }),
              "lost\": there is no such file");
}

TEST_F(Version2, ChainsHaveALimit) {
  std::vector<std::string> chain = {Saved("0", Model("", 0))};
  for (uint32_t step = 1; step <= 3; ++step)
    chain.insert(chain.begin(),
                 Saved(std::to_string(step), PackAgainst(Model("", step), archive::Base(chain))));
  const Bytes packed = PackAgainst(Model("", 4), archive::Base(chain));
  EXPECT_TRUE(SameBytes(UnpackAgainst(packed, archive::Base(chain)), Model("", 4)));
  chain.pop_back();
  EXPECT_SAYS(Complaint([&] { UnpackAgainst(packed, archive::Base(chain)); }),
              R"(from the base "0", and no base)");
  EXPECT_SAYS(Complaint([&] { archive::Base(std::vector<std::string>(17, chain[0])); }),
              "at most 16");
}

TEST_F(Version2, IsWrittenOnlyWhereItIsUsed) {
  const archive::Base unrelated({Saved("other", Model("", 0))});
  EXPECT_EQ(VersionOf(PackAgainst(Model("", 1), unrelated)), 2);
  EXPECT_EQ(VersionOf(PackAgainst(DiceElements(1000, 2, 3), unrelated)), 1);
  EXPECT_EQ(VersionOf(Pack(Model("", 1))), 1);
}

TEST(Twins, AreStoredOnce) {
  const Bytes weight = DiceElements(600'001, 2, 3);
  Bytes nearly = weight;
  nearly.back() ^= 1;
  const auto file = [&](const std::vector<Bytes>& others) {
    SafetensorsBuilder model;
    model.Add("small", "BF16", 2, DiceElements(9, 2, 3));
    model.Add("weight", "BF16", 2, weight);
    for (size_t i = 0; i < others.size(); ++i) model.Add(std::to_string(i), "BF16", 2, others[i]);
    return model.File();
  };
  const Bytes original = file({DiceElements(33, 2, 3), weight, nearly, weight});
  const Bytes packed = Pack(original);
  EXPECT_LT(packed.size(), Pack(file({nearly})).size() + 2000);
  EXPECT_TRUE(SameBytes(UnpackAgainst(packed, {}), original));
  EXPECT_TRUE(SameBytes(archive::Reader(packed.data(), packed.size()).ReadTensor("3"), weight));
}

TEST(Containers, FloatsAreFoundAtAnyOffset) {
  Bytes container;
  size_t apart = 0;
  for (const auto& [dtype, width, spread] :
       {std::tuple("bf16", 2, 2), {"fp32", 4, 2}, {"fp16", 2, 9}, {"fp64", 8, 2}, {"fp32", 4, 2}}) {
    const Bytes floats =
        DiceElements(900'000 / width, width, spread, 8, static_cast<uint32_t>(apart));
    container.insert(container.end(), 77, 'x');
    container.insert(container.end(), floats.begin(), floats.end());
    apart += Pack(floats, {dtype}).size();
  }
  const Bytes packed = Pack(container);
  EXPECT_LT(packed.size(), apart + container.size() / 200);
  EXPECT_EQ(VersionOf(packed), 1);
  Bytes streamed;
  archive::Compress(Trickle(container), AppendTo(streamed));
  EXPECT_TRUE(SameBytes(streamed, packed));
  EXPECT_TRUE(SameBytes(Unpack(packed, container.size()), container));
}

TEST(Containers, WhatOnlyLooksLikeFloatsStillGoesToZstd) {
  const Bytes line = DiceElements(300, 2, 9);
  Bytes text;
  for (int i = 0; i < 2000; ++i) text.insert(text.end(), line.begin(), line.end());
  EXPECT_LT(Pack(text).size(), text.size() / 100);
}

TEST(Gguf, TensorsAreListedAndComeBack) {
  GgufBuilder gguf;
  gguf.Add("q8", 8, 32 * 20'001, DiceElements(20'001, 34, 2, 3));
  gguf.Add("norm", 0, 96, DiceElements(96, 4, 2));
  gguf.Add("q6", 14, 256 * 999, DiceElements(999, 210, 2, 3));
  gguf.Add("newer", 99, 64, Bytes(100, 1));
  const Bytes original = gguf.File();
  const Bytes packed = Pack(original);
  EXPECT_TRUE(SameBytes(Unpack(packed, original.size()), original));
  archive::Reader reader(packed.data(), packed.size());
  EXPECT_EQ(reader.format(), "gguf");
  EXPECT_EQ(reader.Find("q8").shape, (std::vector<uint64_t>{20'001, 32}));
  EXPECT_EQ(reader.Examine(reader.Find("q6")).mode, "blocks");
  EXPECT_EQ(reader.ReadTensor("q6"), DiceElements(999, 210, 2, 3));
  EXPECT_EQ(reader.Find("newer").dtype, "ggml type 99");
  for (const size_t size : {30, 120, 50'000, 680'001}) {
    const Bytes cut(original.begin(), original.begin() + static_cast<ptrdiff_t>(size));
    EXPECT_TRUE(SameBytes(Unpack(Pack(cut), size), cut));
  }
}

TEST(CastHalves, ComeBackWhateverFollowsTheFirstTensor) {
  SafetensorsBuilder model;
  model.Add("odd", "U8", 1, {1});
  model.Add("cast", "F16", 2, WithoutLowBits(DiceElements(300'007, 2, 12)));
  model.Add("plain", "F16", 2, DiceElements(100'000, 2, 12));
  const Bytes original = model.File();
  const Bytes packed = Pack(original);
  EXPECT_TRUE(SameBytes(Unpack(packed, original.size()), original));
  archive::Reader reader(packed.data(), packed.size());
  EXPECT_EQ(reader.Examine(reader.Find("cast")).mode, "cast from bf16");
  EXPECT_EQ(reader.Examine(reader.Find("plain")).mode, "wide+raw");
}

TEST(Manifest, NamesNothingOutsideItsFolder) {
  for (const char* path : {"../a", "/a", "a/../../b"}) {
    const archive::Manifest manifest{{{path, {}}}};
    EXPECT_SAYS(Complaint([&] { archive::Manifest::Parse(manifest.Records()); }),
                "impossible entry");
  }
}

}  // namespace
}  // namespace foothill::test
