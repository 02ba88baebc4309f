#include "aicore/launch/run.h"

#include "aicore/observers/inspection.h"
#include "base/error.h"
#include "base/report.h"
#include "base/settings.h"
#include "base/text.h"

namespace foothill {

void RunAndReport(const aicore::Kernel& kernel) {
  const std::vector<Finding> findings = checks::Inspect(kernel);
  for (const Finding& finding : findings) Publish(finding);
  const auto error = std::ranges::find(findings, Severity::kError, &Finding::severity);
  if (error != findings.end()) throw Error(ACL_ERROR_RT_AICORE_EXCEPTION, Headline(*error));
}

const Soc& SocFor(const char* build_soc) {
  const Settings& settings = CurrentSettings();
  if (settings.soc_is_set || build_soc == nullptr || *build_soc == '\0') return *settings.soc;
  if (const Soc* soc = FindSocOfBuild(build_soc)) return *soc;
  Fail(ACL_ERROR_INVALID_PARAM, "it was built for {}; the products are {}", Quoted(build_soc),
       SocNames(kEverySoc));
}

}  // namespace foothill
