#include "archive/safetensors.h"

#include <map>

#include "base/bytes.h"
#include "support/calls.h"
#include "support/stream_file.h"

namespace foothill::test {
namespace {

// The safetensors library wrote this file.
TEST(Safetensors, ReadsTheLibrarysOwnFile) {
  const Bytes file = ReadFile(FOOTHILL_SMALL_MODEL);
  std::map<std::string, std::pair<aclDataType, Bytes>> found;
  for (const StoredTensor& tensor : ParseSafetensors(file)) {
    found[tensor.name] = {tensor.dtype, {tensor.bytes.begin(), tensor.bytes.end()}};
  }
  const decltype(found) expected = {
      {"bias", {ACL_BF16, {0x80, 0x3F, 0x00, 0xC0}}},
      {"empty", {ACL_FLOAT, {}}},
      {"ids", {ACL_DT_UNDEFINED, {7, 8, 9}}},
      {"scale", {ACL_FLOAT16, {0x00, 0x38}}},
      {"weight", {ACL_FLOAT, ElementsOf(ACL_FLOAT, {0, 1, 2, 3, 4, 5})}},
  };
  EXPECT_EQ(found, expected);
}

std::string Complaint(const std::string& header, int64_t claimed_extra = 0) {
  Bytes file(8 + header.size() + 8);
  StoreAs(std::ssize(header) + claimed_extra, file.data());
  std::copy(header.begin(), header.end(), &file[8]);
  try {
    ParseSafetensors(file);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Safetensors, NamesWhatIsWrong) {
  const auto entry = [](const std::string& shape, const std::string& offsets) {
    return R"({"a\u001b":{"dtype":"F32","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}}";
  };
  const std::pair<std::string, std::string> cases[] = {
      {Complaint(entry("[2]", "[0,8]")), "accepted"},
      {Complaint(entry("[3]", "[0,12]")), R"("a\x1b" lies outside)"},
      {Complaint(entry("[0]", "[8,4]")), "lies outside"},
      {Complaint(entry("[1]", "[0,8]")), "does not match"},
      {Complaint(entry("[4611686018427387906]", "[0,8]")), "does not match"},
      {Complaint(entry("[-2]", "[0,8]")), "whole numbers"},
      {Complaint(R"({"a":3})"), "has no dtype"},
      {Complaint("{"), "not a JSON object"},
      {Complaint("{}", 9), "claims a header"},
      {Complaint(std::string(200000, '[') + std::string(200000, ']')), "not a JSON object"},
  };
  for (const auto& [message, words] : cases)
    EXPECT_NE(message.find(words), std::string::npos) << message;
}

}  // namespace
}  // namespace foothill::test
