// npu-smi info. Scripts read the product's name from a fixed line and column, and look for a device
// with no process, so the table has Ascend's shape. What Foothill cannot know is NA.
#include <fmt/format.h>

#include "base/settings.h"
#include "toolkit/options.h"

namespace foothill::toolkit {
namespace {

void PrintRow(std::string_view first, std::string_view second, std::string_view third) {
  fmt::print("| {:<26}| {:<14}| {:<36}|\n", first, second, third);
}

void PrintWideRow(std::string_view text) { fmt::print("| {:<80}|\n", text); }

void PrintRule(char line) {
  fmt::print("+{}+{}+{}+\n", std::string(27, line), std::string(15, line), std::string(37, line));
}

void PrintTable(std::string_view chip, int devices) {
  PrintRule('-');
  PrintWideRow(
      "npu-smi of Foothill: these devices are virtual, and no NPU.      "
      "Version: " FOOTHILL_VERSION);
  PrintRule('-');
  PrintRow("NPU   Name", "Health", "Power(W)    Temp(C)");
  PrintRow("Chip", "Bus-Id", "AICore(%)   Memory-Usage(MB)");
  PrintRule('=');
  for (int device = 0; device < devices; ++device) {
    PrintRow(fmt::format("{:<6}{}", device, chip), "OK", "NA          NA");
    PrintRow("0", "NA", "NA          NA");
    PrintRule('=');
  }
  PrintRow("NPU     Chip", "Process id", "Process name");
  PrintRule('=');
  for (int device = 0; device < devices; ++device) {
    PrintWideRow(fmt::format("No running processes found in NPU {}", device));
    PrintRule('=');
  }
}

void PrintField(std::string_view name, const auto& value) {
  fmt::print("\t{:<31}: {}\n", name, value);
}

}  // namespace

void RunNpuSmi(const std::filesystem::path& /*install*/, const Words& arguments) {
  const Options options(arguments);
  if (options.Has("v")) return fmt::print("npu-smi version: Foothill {}\n", FOOTHILL_VERSION);
  if (options.plain() != Words{"info"} || options.Get({"t"}, "board") != "board" ||
      options.Has("h")) {
    throw std::invalid_argument(
        "usage: npu-smi info [-l | -m | -t board -i NUMBER]\nFoothill has no other part of "
        "npu-smi.");
  }
  const Settings settings = ReadSettings();
  const std::string_view chip = settings.soc->name.substr(std::string_view("Ascend").size());
  if (options.Has("l")) {
    PrintField("Total Count", settings.devices);
    for (int device = 0; device < settings.devices; ++device) {
      PrintField("NPU ID", device);
      PrintField("Product Name", "Foothill");
      PrintField("Chip Count", 1);
    }
  } else if (options.Has("m")) {
    constexpr std::string_view kRow = "\t{:<31}{:<31}{:<31}{}\n";
    fmt::print(kRow, "NPU ID", "Chip ID", "Chip Logic ID", "Chip Name");
    for (int device = 0; device < settings.devices; ++device)
      fmt::print(kRow, device, 0, device, fmt::format("Ascend {}", chip));
  } else if (options.Has("t")) {
    PrintField("NPU ID", std::atoi(options.Get({"i"}).c_str()));
    PrintField("Product Name", "Foothill");
    PrintField("Chip Type", "Ascend");
    PrintField("Chip Name", chip);
  } else {
    PrintTable(chip, settings.devices);
  }
}

}  // namespace foothill::toolkit
