// Runs a test's own lines as a kernel.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <numeric>
#include <vector>

#include "aicore/observers/inspection.h"
#include "base/report.h"
#include "kernel_operator.h"
#include "support/calls.h"
#include "support/variations.h"

namespace foothill::test {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do

// A number alone stands for that many blocks of one vector core.
struct Cores {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Cores(int64_t count, isa::KernelType kind = isa::KernelType::kVector, bool has_matmul = false)
      : blocks(count), type(kind), serves_matmul(has_matmul) {}

  int64_t blocks;
  isa::KernelType type;
  bool serves_matmul;
};

inline const Cores kOneCube(1, isa::KernelType::kCube);
inline const Cores kOneMixed(1, isa::KernelType::kOneToTwo);
inline const Cores kOneServed(1, isa::KernelType::kOneToTwo, /*has_matmul=*/true);

inline std::vector<Finding> RunBlocks(const Cores& cores, const std::function<void()>& body) {
  return checks::Inspect({.name = "test",
                          .launched = {},
                          .soc = CurrentSettings().soc,
                          .blocks = cores.blocks,
                          .body = body,
                          .patience = std::chrono::milliseconds(20),
                          .type = cores.type,
                          .serves_matmul = cores.serves_matmul});
}

inline std::string Reports(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) text += FullReport(finding, false);
  return text;
}

// For a kernel that is right: every check must stay silent.
inline void OnCores(const Cores& cores, const std::function<void()>& body) {
  EXPECT_EQ(Reports(RunBlocks(cores, body)), "");
}
inline void OnCore(const std::function<void()>& body) { OnCores(1, body); }

// The settings are changed for as long as this lives.
class Changed {
 public:
  explicit Changed(const std::function<void(Settings&)>& change) {
    change(settings_);
    UseSettingsForTest(settings_);
  }
  Changed(const Changed&) = delete;
  Changed& operator=(const Changed&) = delete;
  ~Changed() { UseSettingsForTest(before_); }

 private:
  const Settings& before_ = CurrentSettings();
  Settings settings_ = before_;
};

// The 950 is held to none of the older products' types and limits, so any values can be tested on
// it.
inline Changed OnThe950() {
  return Changed([](Settings& settings) { settings.soc = FindSoc("Ascend950PR"); });
}

// Marks the line at which a finding is expected. It must fit on that line.
inline std::atomic<int> marked_line = 0;
#define HERE (::foothill::test::marked_line = __LINE__),

// There is one finding, at the marked line, and its report has those words.
inline Finding Finds(Kind kind, std::string_view words, const Cores& cores,
                     const std::function<void()>& body, Severity severity = Severity::kError) {
  marked_line = -1;
  const std::vector<Finding> findings = RunBlocks(cores, body);
  const std::string text = Reports(findings);
  const bool is_right = findings.size() == 1 && findings[0].kind == kind &&
                        findings[0].severity == severity && findings[0].where.line == marked_line &&
                        text.find(words) != std::string::npos;
  EXPECT_TRUE(is_right) << "wanted " << FactsOf(kind).name << " at line " << marked_line
                        << " with \"" << words << "\"; got:\n"
                        << text;
  return findings.empty() ? Finding() : findings[0];
}

template <class T>
class Gm : public GlobalTensor<T> {
 public:
  explicit Gm(const std::vector<T>& values) : memory_(values.size() * sizeof(T)) {
    std::memcpy(memory_.data(), values.data(), values.size() * sizeof(T));
    this->SetGlobalBuffer(reinterpret_cast<T*>(memory_.data()), values.size());
  }
  explicit Gm(size_t count) : Gm(std::vector<T>(count)) {}

  std::vector<T> Values() const {
    return {this->GetPhyAddr(), this->GetPhyAddr() + this->GetSize()};
  }

 private:
  DeviceBytes memory_;
};

template <class T, TPosition kPosition = TPosition::VECCALC>
LocalTensor<T> Scratch(TPipe& pipe, size_t count, isa::Site site = isa::Here()) {
  TBuf<kPosition> buffer;
  pipe.InitBuffer(buffer, static_cast<int64_t>(count * sizeof(T)), site);
  return buffer.template Get<T>();
}

template <class T>
LocalTensor<T> Filled(TPipe& pipe, const std::vector<T>& values) {
  const LocalTensor<T> tensor = Scratch<T>(pipe, values.size());
  for (size_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
  return tensor;
}

template <class T>
std::vector<T> Front(const LocalTensor<T>& tensor, size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = tensor.GetValue(i);
  return values;
}

template <class T>
std::vector<T> Counting(size_t count, int first = 0) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(first++);
  return values;
}

template <HardEvent kEvent>
void Order() {
  SetFlag<kEvent>(0);
  WaitFlag<kEvent>(0);
}

using Floats = std::vector<float>;
using Ints = std::vector<int32_t>;

}  // namespace foothill::test
