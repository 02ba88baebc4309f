#include "base/soc.h"

#include <algorithm>

#include "base/text.h"

namespace foothill {
namespace {

constexpr std::string_view kAtlasA3Prefix = "Ascend910_93";

constexpr int64_t kKib = 1024;

// The columns after the family are vector cores, UB, cube cores, L1 and L0C.
constexpr Soc kSocs[] = {
    {"Ascend910B1", kAtlasA2, 48, 192 * kKib, 24, 512 * kKib, 128 * kKib},
    {"Ascend910B2", kAtlasA2, 48, 192 * kKib, 24, 512 * kKib, 128 * kKib},
    {"Ascend910B3", kAtlasA2, 40, 192 * kKib, 20, 512 * kKib, 128 * kKib},
    {"Ascend910B4", kAtlasA2, 40, 192 * kKib, 20, 512 * kKib, 128 * kKib},
    {kAtlasA3Prefix, kAtlasA3, 48, 192 * kKib, 24, 512 * kKib, 128 * kKib},
    {"Ascend910_9362", kAtlasA3, 40, 192 * kKib, 20, 512 * kKib, 128 * kKib},
    {"Ascend950PR", kAscend950, 64, 248 * kKib, 32, 512 * kKib, 256 * kKib},
    {"Ascend950DT", kAscend950, 64, 248 * kKib, 32, 512 * kKib, 256 * kKib},
    {"Ascend950PR_9579", kAscend950, 56, 248 * kKib, 28, 512 * kKib, 256 * kKib},
    {"Ascend950PR_9599", kAscend950, 72, 248 * kKib, 36, 512 * kKib, 256 * kKib},
    {"Ascend310P3", kAtlasInference, 8, 256 * kKib, 8, 1024 * kKib, 256 * kKib},
    {"Ascend910A", kAtlasTraining, 32, 256 * kKib, 32, 1024 * kKib, 256 * kKib},
    {"Ascend310B1", kAtlas200I, 1, 256 * kKib, 1, 1024 * kKib, 128 * kKib},
};

constexpr std::pair<SocFamily, std::string_view> kConfigs[] = {
    {kAtlasA2, "ascend910b"},     {kAtlasA3, "ascend910_93"},      {kAscend950, "ascend950"},
    {kAscend950, "ascend910_95"}, {kAtlasInference, "ascend310p"}, {kAtlasTraining, "ascend910"},
    {kAtlas200I, "ascend310b"},
};

}  // namespace

std::span<const Soc> Socs() { return kSocs; }

const Soc* FindSoc(std::string_view name) {
  // The A3 models, such as Ascend910_9391, share a profile, except for three with fewer cores.
  if (EqualIgnoringCase(name.substr(0, kAtlasA3Prefix.size()), kAtlasA3Prefix) &&
      name.find_first_not_of("0123456789", kAtlasA3Prefix.size()) == std::string_view::npos) {
    const bool is_smaller =
        name.ends_with("9362") || name.ends_with("9363") || name.ends_with("9372");
    name = is_smaller ? "Ascend910_9362" : kAtlasA3Prefix;
  }
  for (const Soc& soc : kSocs) {
    if (EqualIgnoringCase(soc.name, name)) return &soc;
  }
  return nullptr;
}

const Soc* FindSocOfBuild(std::string_view name) {
  // The first of these that the name starts with counts. A bare Ascend910B is of the older family.
  constexpr std::pair<std::string_view, std::string_view> kSiblings[] = {
      {"Ascend310P", "Ascend310P3"},
      {"Ascend310B", "Ascend310B1"},
      {"Ascend910B2", "Ascend910B2"},
      {"Ascend910B4", "Ascend910B4"},
      {"Ascend950PR_957", "Ascend950PR_9579"},
      {"Ascend950DT_957", "Ascend950PR_9579"},
      {"Ascend950PR_959", "Ascend950PR_9599"},
      {"Ascend950DT_959", "Ascend950PR_9599"},
      {"Ascend910_95", "Ascend950PR"},
      {"Ascend950", "Ascend950PR"},
      {"Ascend910", "Ascend910A"}};
  if (const Soc* soc = FindSoc(name)) return soc;
  for (const auto& [prefix, product] : kSiblings) {
    if (EqualIgnoringCase(name.substr(0, prefix.size()), prefix)) return FindSoc(product);
  }
  return nullptr;
}

std::string_view ConfigOf(const Soc& soc) {
  return std::ranges::find(kConfigs, soc.family, [](const auto& each) { return each.first; })
      ->second;
}

bool IsOfFamily(const Soc& soc, std::string_view config) {
  return std::ranges::any_of(kConfigs, [&](const auto& each) {
    return each.first == soc.family && EqualIgnoringCase(each.second, config);
  });
}

const Soc* FindSocOfConfig(std::string_view name) {
  for (const Soc& soc : kSocs) {
    if (IsOfFamily(soc, name)) return &soc;
  }
  return FindSocOfBuild(name);
}

std::string SocNames(SocFamilies families) {
  std::string names;
  for (const Soc& soc : kSocs) {
    if ((soc.family & families) != 0) names.append(names.empty() ? "" : ", ").append(soc.name);
  }
  return names;
}

}  // namespace foothill
