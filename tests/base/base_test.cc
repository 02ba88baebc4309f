#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

#include "base/half.h"
#include "base/overlap.h"
#include "base/settings.h"
#include "support/calls.h"

namespace foothill::test {
namespace {

// A format's value by its definition. The bits of infinity give the next power of two.
double ValueOf(int bits, int fraction_bits, int bias) {
  const int exponent = bits >> fraction_bits;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  return std::ldexp(exponent == 0 ? fraction : fraction + (1 << fraction_bits),
                    std::max(exponent, 1) - bias - fraction_bits);
}

void ExpectIeee(float (*widen)(uint16_t), uint16_t (*narrow)(float), int fraction_bits, int bias) {
  const int infinity = (2 * bias + 1) << fraction_bits;
  for (int bits = 0; bits < infinity; ++bits) {
    const auto value = static_cast<float>(ValueOf(bits, fraction_bits, bias));
    const auto midpoint = static_cast<float>((value + ValueOf(bits + 1, fraction_bits, bias)) / 2);
    ASSERT_EQ(widen(static_cast<uint16_t>(bits)), value);
    ASSERT_EQ(widen(static_cast<uint16_t>(bits | 0x8000)), -value);
    ASSERT_EQ(narrow(-value), bits | 0x8000);
    ASSERT_EQ(narrow(std::nextafter(midpoint, 0.0F)), bits);
    ASSERT_EQ(narrow(midpoint), bits + bits % 2);
    ASSERT_EQ(narrow(std::nextafter(midpoint, INFINITY)), bits + 1);
  }
  EXPECT_EQ(widen(static_cast<uint16_t>(infinity)), INFINITY);
  EXPECT_EQ(narrow(INFINITY), infinity);
  for (int bits = infinity + 1; bits < 0x8000; ++bits)
    ASSERT_TRUE(std::isnan(widen(static_cast<uint16_t>(bits))));
  for (const uint32_t nan : {0x7F800001U, 0xFFFFFFFFU})
    EXPECT_TRUE(std::isnan(widen(narrow(std::bit_cast<float>(nan)))));
}

TEST(Half, EveryValueAndEveryTieConvertsAsIeeeSays) {
  ExpectIeee(aclFloat16ToFloat, aclFloatToFloat16, 10, 15);
  ExpectIeee(Bfloat16ToFloat, FloatToBfloat16, 7, 127);
}

TensorView RandomView(uint8_t* storage, std::mt19937& random) {
  TensorView view{storage + random() % 64, 0, ACL_FLOAT, random() % 2 == 0 ? 2 : 4, random() % 4};
  for (size_t i = 0; i < view.rank; ++i) {
    view.dims[i] = static_cast<int64_t>(1 + random() % 4);
    view.strides[i] = static_cast<int64_t>(random() % 25) - 12;
  }
  return view;
}

std::set<const uint8_t*> BytesOf(const TensorView& view) {
  std::set<const uint8_t*> bytes;
  for (int64_t element = 0; element < view.Count(); ++element) {
    const uint8_t* address = view.data();
    int64_t rest = element;
    for (size_t i = 0; i < view.rank; rest /= view.dims[i++])
      address += rest % view.dims[i] * view.strides[i] * view.element_bytes;
    for (int64_t byte = 0; byte < view.element_bytes; ++byte) bytes.insert(address + byte);
  }
  return bytes;
}

TEST(Overlap, AgreesWithListingEveryByte) {
  std::mt19937 random(1);
  Bytes memory(2048);
  for (int round = 0; round < 20000; ++round) {
    const TensorView a = RandomView(&memory[1024], random);
    const TensorView b = RandomView(&memory[1024], random);
    std::set<const uint8_t*> a_bytes = BytesOf(a);
    std::set<const uint8_t*> b_bytes = BytesOf(b);
    ASSERT_EQ(OverlapsItself(a), std::ssize(a_bytes) != a.Bytes()) << round;
    a_bytes.merge(b_bytes);  // leaves the common ones behind
    ASSERT_EQ(Overlap(a, b), !b_bytes.empty()) << round;
  }
}

// The message, or "" if the value is accepted.
std::string SettingsComplaint(const char* name, const char* value, Settings* settings = nullptr) {
  setenv(name, value, 1);
  std::string message;
  try {
    const Settings read = ReadSettings();
    if (settings != nullptr) *settings = read;
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  unsetenv(name);
  return message;
}

TEST(Settings, GoodValuesInAnyCase) {
  Settings settings;
  EXPECT_EQ(SettingsComplaint("FOOTHILL_SOC", "ascend950pr", &settings), "");
  EXPECT_EQ(settings.soc->name, "Ascend950PR");
  EXPECT_EQ(SettingsComplaint("FOOTHILL_SOC", "", &settings), "");
  EXPECT_FALSE(settings.soc_is_set);
  EXPECT_EQ(SettingsComplaint("FOOTHILL_THREADS", "1", &settings), "");
  EXPECT_EQ(settings.threads, 1);
  EXPECT_EQ(SettingsComplaint("FOOTHILL_DEVICES", "8", &settings), "");
  EXPECT_EQ(settings.devices, 8);
  for (const auto& [list, count] : {std::pair("5", 1), {"0, 3,7", 3}, {"1,2,-1,4", 2}, {"", 1}}) {
    EXPECT_EQ(SettingsComplaint("ASCEND_RT_VISIBLE_DEVICES", list, &settings), "");
    EXPECT_EQ(settings.devices, count);
  }
  EXPECT_EQ(SettingsComplaint("FOOTHILL_ENGINE", "Native"), "");
}

TEST(Settings, ABadValueListsTheGoodOnes) {
  const auto mentions = [](const std::string& message, const char* words) {
    return message.find(words) != std::string::npos;
  };
  EXPECT_PRED2(mentions, SettingsComplaint("FOOTHILL_SOC", "Ascend910_93x"),
               "Ascend910B1, Ascend910B2");
  EXPECT_PRED2(mentions, SettingsComplaint("FOOTHILL_SOC", "\033[2J"), "\"\\x1b[2J\"");
  EXPECT_PRED2(mentions, SettingsComplaint("FOOTHILL_ENGINE", "npu"),
               "must be native, aicore or cuda");
  for (const char* value : {"0", "-1", "two", "2x", "99999999999999999999"}) {
    EXPECT_PRED2(mentions, SettingsComplaint("FOOTHILL_THREADS", value), "a whole number from 1");
  }
  EXPECT_PRED2(mentions, SettingsComplaint("FOOTHILL_DEVICES", "65"), "from 1 to 64");
}

}  // namespace
}  // namespace foothill::test
