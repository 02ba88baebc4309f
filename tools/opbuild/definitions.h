// The operators of a folder, learnt by running its own registration code.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "ascendc/register/op_def_registry.h"

namespace foothill::opbuild {

using Definition = ops::OpDef::Contents;

struct DefinedOperator {
  std::string type;
  Definition definition;
  const isa::TilingLayout* tiling = nullptr;
  std::map<uint64_t, const isa::TilingLayout*> tiling_by_key{};
};

// Loads the library, for good. They come sorted by name.
std::vector<DefinedOperator> ReadDefinitions(const std::filesystem::path& library);

// Throws if no interface or kernel can be made from it.
void RequireBuildable(const DefinedOperator& op);

// As Ascend names an operator's files: AddCustom is add_custom, and BEVPoolV2 is bev_pool_v2.
std::string SnakeCase(std::string_view name);

bool IsIdentifier(std::string_view name);

// Of a C++ integer literal.
std::optional<uint64_t> NumberIn(std::string_view literal);

}  // namespace foothill::opbuild
