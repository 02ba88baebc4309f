// The file in which a project's own scripts look up its operators: aic-PRODUCT-ops-info.ini.
#pragma once

#include "opbuild/definitions.h"

namespace foothill::toolkit {

// These are the names that such files, and msopgen's JSON, use.
std::string_view PlainNameOf(ge::DataType dtype);
std::string_view PlainNameOf(ge::Format format);
std::optional<ge::DataType> DtypeNamed(std::string_view name);
std::optional<ge::Format> FormatNamed(std::string_view name);

// `stem` is the name of its kernel's file.
std::string SectionOf(const opbuild::DefinedOperator& op, const std::string& stem);

}  // namespace foothill::toolkit
