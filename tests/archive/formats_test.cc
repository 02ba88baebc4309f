// The seed files were written by the safetensors library, NumPy and PyTorch.
#include <fmt/ranges.h>

#include "archive/files.h"
#include "archive/formats/safetensors.h"
#include "support/stream_file.h"

namespace foothill::test {
namespace {

Bytes Seed(const char* name) {
  return ReadFile(std::filesystem::path(FOOTHILL_SMALL_MODEL).replace_filename(name));
}

// Its format; and each tensor's name, dtype, shape and first bytes.
std::string Listing(const Bytes& file) {
  const Bytes packed = Pack(file);
  archive::Reader reader(packed.data(), packed.size());
  std::string listing = reader.format();
  for (const archive::Tensor& tensor : reader.tensors()) {
    Bytes front = reader.ReadTensor(tensor.name);
    front.resize(std::min<size_t>(front.size(), 8));
    listing += fmt::format("; {} {} ({}) {:02x}", tensor.name, tensor.dtype,
                           fmt::join(tensor.shape, ","), fmt::join(front, ""));
  }
  return listing;
}

TEST(ModelFiles, AreReadAsTheirLibrariesWroteThem) {
  const std::string listing = Listing(Seed("small.safetensors"));
  for (const char* tensor : {"bias bf16 (2) 803f00c0", "ids uint8 (3) 070809", "scale fp16 () 0038",
                             "weight fp32 (2,3) 000000000000803f", "empty fp32 (0"}) {
    EXPECT_SAYS(listing, tensor);
  }
  EXPECT_EQ(Listing(Seed("small.npy")), "npy; array fp16 (3,2) 0000003c00400042");
  for (const char* name : {"small.pt", "protocol4.pt"}) {
    EXPECT_EQ(
        Listing(Seed(name)),
        "pytorch; data/0 fp32 (6) 000000000000803f; data/1 bf16 (2) 803f00c0; data/2 int64 (3) "
        "0700000000000000; "
        "data/3 fp8_e4m3 (2) 3038; data/4 fp16 (300) 0000000000000000; data/5 fp8_e4m3 (1) 40");
  }
}

TEST(ModelFiles, ExponentsAreCounted) {
  const Bytes packed =
      Pack(ElementsOf(ACL_BF16, {0, -0.0F, 1, -1.5, 0.25, INFINITY, 300}), {"bf16"});
  archive::Reader reader(packed.data(), packed.size());
  EXPECT_EQ(reader.Examine(reader.Find("data")).exponents,
            (std::map<int, uint64_t>{{-2, 1}, {0, 2}, {8, 1}}));
}

TEST(ModelFiles, ADamagedOneComesBackWithAWarning) {
  for (const char* name : {"small.safetensors", "small.npy", "small.pt"}) {
    const Bytes whole = Seed(name);
    for (const size_t size :
         {size_t{100}, name[6] == 'p' ? whole.size() * 3 / 5 : whole.size() - 1}) {
      const Bytes cut(whole.begin(), whole.begin() + static_cast<ptrdiff_t>(size));
      int warnings = 0;
      EXPECT_EQ(Unpack(Pack(cut, {"", [&](const std::string&) { ++warnings; }}), size), cut);
      EXPECT_EQ(warnings, 1) << name << " cut to " << size;
    }
  }
}

TEST(ModelFiles, WhatIsWrongWithSafetensorsIsNamed) {
  const auto parse = [](const std::string& header) {
    return Complaint([&] { archive::ParseSafetensors(WithHeader(header, Bytes(8))); });
  };
  const auto entry = [&](const std::string& shape, const std::string& offsets) {
    return parse(R"({"a\u001b":{"x":{"shape":[[]]},"dtype":"F32","shape":)" + shape +
                 R"(,"data_offsets":)" + offsets + "}}");
  };
  EXPECT_EQ(entry("[2]", "[0,8]"), "accepted");
  EXPECT_SAYS(entry("[3]", "[0,12]"), R"("a\x1b" lies outside)");
  EXPECT_SAYS(entry("[0]", "[8,4]"), "impossible data_offsets");
  EXPECT_SAYS(entry("[1]", "[0,8]"), "does not match");
  EXPECT_SAYS(entry("[4611686018427387906]", "[0,8]"), "does not match");
  EXPECT_SAYS(entry("[-2]", "[0,8]"), "whole numbers");
  EXPECT_SAYS(entry("[[2]]", "[0,8]"), "whole numbers");
  EXPECT_SAYS(parse(R"({"a":3})"), "has no dtype");
  EXPECT_SAYS(parse("{"), "not a JSON object");
  EXPECT_SAYS(parse(std::string(200000, '[') + std::string(200000, ']')), "not a JSON object");
  EXPECT_SAYS(Complaint([] { archive::ParseSafetensors(Bytes(20, 1)); }), "claims a header");
}

}  // namespace
}  // namespace foothill::test
