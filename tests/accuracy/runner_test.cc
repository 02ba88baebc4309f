#include "accuracy/runner.h"
#include "accuracy/case_file.h"
#include "accuracy/reports.h"
#include "archive/files.h"
#include "base/bytes.h"

namespace foothill::test {
namespace {

std::string SwishCase(std::string_view self, std::string_view rest = "") {
  return fmt::format(
      R"([{{"id": 7, "name": "mine", "aclnn_name": "aclnnSwish", "inputs": [{{{}}}]{}}}])", self,
      rest);
}

constexpr std::string_view kGoodSelf =
    R"("dtype": "fp32", "shape": [500], "range_values": [-5, 5])";

// Runs the case as if Swish had that Build.
std::vector<accuracy::Outcome> RunWith(void (*build)(const Arguments&, Plan&)) {
  static Operator changed;
  static std::vector<accuracy::Case> cases;
  changed = kSwish;
  changed.build = build;
  changed.aicore = nullptr;
  cases = accuracy::ParseCases(SwishCase(kGoodSelf));
  cases[0].op = &changed;
  return accuracy::RunCases(cases, 0);
}

void RunSwishKernel(const Run& run, const void* constants) {
  kSwish.function->kernel(ACL_FLOAT).function(run, constants);
}

void OffByTenUlps(const Run& run, const void* constants) {
  RunSwishKernel(run, constants);
  uint8_t* element = run.out + size_t{4} * 123;
  StoreAs(LoadAs<uint32_t>(element) + 10, element);
}

void WithoutItsTail(const Run& run, const void* constants) {
  Run shorter = run;
  --shorter.count;
  RunSwishKernel(shorter, constants);
}

template <void (*kKernel)(const Run&, const void*)>
void BuildWith(const Arguments& all, Plan& plan) {
  static MapFunction function = *kSwish.function;
  function.kernel = [](aclDataType /*dtype*/) { return MapKernel{kKernel}; };
  plan.Map({&function, ACL_FLOAT, {1}}, {all.Tensor(0)}, all.Tensor(2));
}

TEST(Runner, AWrongKernelFails) {
  ASSERT_EQ(accuracy::TallyOf(RunWith(BuildWith<RunSwishKernel>)).passed, 1);
  for (const auto build : {BuildWith<OffByTenUlps>, BuildWith<WithoutItsTail>}) {
    const std::vector<accuracy::Outcome> outcomes = RunWith(build);
    EXPECT_SAYS(accuracy::AsTable(outcomes), "FAILED");
    EXPECT_SAYS(accuracy::AsTable(outcomes), "0 passed, 1 failed");
    EXPECT_SAYS(accuracy::AsJson(outcomes), R"("passed": false)");
    EXPECT_SAYS(accuracy::AsJunit(outcomes), "<failure message=");
  }
}

TEST(Runner, WhatNoFormulaCoversIsNotChecked) {
  const auto through_a_temporary = [](const Arguments& all, Plan& plan) {
    const Tensor between = plan.Temporary(ACL_FLOAT, all.Tensor(0).shape());
    plan.Copy(all.Tensor(0), between);
    plan.Copy(between, all.Tensor(2));
  };
  const auto with_no_step = [](const Arguments& /*all*/, Plan& /*plan*/) {};
  for (const auto build : {+through_a_temporary, +with_no_step}) {
    const std::vector<accuracy::Outcome> outcomes = RunWith(build);
    EXPECT_SAYS(accuracy::AsTable(outcomes), "0 passed, 0 failed, 1 not checked");
    EXPECT_SAYS(accuracy::AsJson(outcomes), R"("checked": false)");
    EXPECT_SAYS(accuracy::AsJunit(outcomes), "<skipped message=");
  }
  Operator no_function = kSwish;
  no_function.function = nullptr;
  const std::vector<accuracy::Case> cases = {{.id = "1", .name = "", .op = &no_function}};
  EXPECT_EQ(accuracy::TallyOf(accuracy::RunCases(cases, 0)).not_checked, 1);
}

TEST(Runner, TheSeedAndTheIdDecideTheInputs) {
  const auto worst = [](std::string_view id, uint64_t seed) {
    std::vector<accuracy::Case> cases = accuracy::ParseCases(SwishCase(kGoodSelf));
    cases[0].id = id;
    return accuracy::RunCases(cases, seed)[0].verdict.worst_input;
  };
  EXPECT_EQ(worst("a", 0), worst("a", 0));
  EXPECT_NE(worst("a", 0), worst("b", 0));
  EXPECT_NE(worst("a", 0), worst("a", 1));
}

TEST(CaseFiles, TakeTheUsualSpellings) {
  for (const char* dtype :
       {"bf16", "BF16", "bfloat16", "torch.bfloat16", "ACL_BF16", "DT_BF16", " BFloat16 "}) {
    const std::vector<accuracy::Case> cases = accuracy::ParseCases(fmt::format(
        "\xEF\xBB\xBF[{{\"ID\": \"x\",\r\n\"Aclnn_Name\": \"SWISH\", \"extra\": [{{}}], "
        "\"standard\": {{\"acc\": \"default\"}}, \"INPUTS\": ["
        R"({{"name": "beta_optional", "type": "Scalar", "dtype": "int32", "shape": null, "range_values": [-1]}},)"
        R"({{"name": "Self", "type": "TENSOR", "dtype": "{}", "shape": [19, 21], "range_values": [-5, "5"]}}]}}])"
        "\r\n",
        dtype));
    ASSERT_EQ(cases[0].op, &kSwish);
    EXPECT_EQ(cases[0].inputs[0].dtype, ACL_BF16);
    EXPECT_EQ(cases[0].inputs[0].shape, (Dims{19, 21}));
    EXPECT_EQ(cases[0].inputs[0].most, 5);
    EXPECT_EQ(cases[0].inputs[1].least, -1);
  }
}

TEST(CaseFiles, AnErrorNamesTheCaseAndTheField) {
  const std::pair<std::string, std::string> faults[] = {
      {SwishCase(R"("dtype": "fp33", "shape": [1], "range_values": 1)"),
       R"(case 7 ("mine"): inputs[0].dtype is "fp33"; it must be fp32)"},
      {SwishCase(R"("dtype": "fp32", "shape": [2, -1], "range_values": 1)"),
       "inputs[0].shape[1] is -1"},
      {SwishCase(R"("dtype": "fp32", "shape": [65536, 65536], "range_values": 1)"),
       "2^27 elements"},
      {SwishCase(R"("dtype": "fp32", "range_values": 1)"), "inputs[0].shape is missing"},
      {SwishCase(R"("dtype": "fp32", "shape": [], "range_values": [2, 1])"),
       "range_values is [2,1]; it must be in rising order"},
      {SwishCase(R"("dtype": "int8", "shape": [], "range_values": 300)"), "values that int8 has"},
      {SwishCase(R"("type": "scalar")"), R"(type is "scalar"; it must be tensor, for self)"},
      {SwishCase(kGoodSelf, R"(, "standard": {"ulps": -1})"), "ulps is -1"},
      {R"([{"aclnn_name": "NoSuchOperator"}])", R"(case 1: aclnn_name is "NoSuchOperator")"},
      {R"([{"aclnn_name": "Add", "inputs": []}])", "a list of self, other, alpha; self is missing"},
      {"[3]", "case 1 is 3; it must be an object"},
      {"[]", "one or more"},
      {"[\n{,}]", "line 2"},
      {std::string(1000, '['), "64 levels"},
  };
  for (const auto& fault : faults)
    EXPECT_SAYS(Complaint([&] { accuracy::ParseCases(fault.first); }), fault.second);
}

}  // namespace
}  // namespace foothill::test
