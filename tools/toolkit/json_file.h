#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "os/files.h"

namespace foothill::toolkit {

using Json = nlohmann::json;

// Calls `read` with the text's value. A fault in the text, or a missing key, names the file.
template <class Read>
auto ReadJson(const std::string& text, const std::filesystem::path& file, const Read& read) {
  constexpr int kDeepest = 64;
  const auto limit = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kDeepest)
      throw std::runtime_error(Quoted(file.native()) + " is nested more than 64 deep");
    return true;
  };
  try {
    return read(Json::parse(text, limit, /*allow_exceptions=*/true, /*ignore_comments=*/true));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw std::runtime_error(Quoted(file.native()) + ":" +
                             Printable(what.substr(what.find(']') + 1)));
  }
}

// Ascend's files give one thing where a list of one would do, and null for an empty one.
inline Json AsList(const Json& value) {
  if (value.is_null()) return Json::array();
  return value.is_array() ? value : Json::array({value});
}

}  // namespace foothill::toolkit
