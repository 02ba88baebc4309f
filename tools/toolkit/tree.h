// The tree that stands in for Ascend's toolkit, and the environment that leads to it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace foothill::toolkit {

// Projects install their operators into the toolkit. So where the install is read-only, or is a
// wheel, which cannot hold links, this makes the user a tree of links to it, and returns that.
// Otherwise it returns the install.
std::filesystem::path ToolkitOf(const std::filesystem::path& install);

// Drivers search the toolkit's lib64 before a vendor's folder, and there Foothill's own
// libcust_opapi.so would hide the vendor's. This removes that link, if it may.
void MakeWayForVendors(const std::filesystem::path& toolkit);

struct Variable {
  std::string name;
  std::string value;
};

// The values build on those of this process.
std::vector<Variable> EnvironmentOf(const std::filesystem::path& install);

// Quotes the text, so that a shell reads it as one word.
std::string ShellWord(const std::string& text);

}  // namespace foothill::toolkit
