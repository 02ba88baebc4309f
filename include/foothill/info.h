// What this build of Foothill is, and what it will use on this machine.
#ifndef FOOTHILL_FOOTHILL_INFO_H_
#define FOOTHILL_FOOTHILL_INFO_H_

#include <cstdint>
#include <string>
#include <vector>

namespace foothill {

struct OperatorInfo {
  std::string name;                  // such as "aclnnSwish"
  std::vector<std::string> engines;  // those that have a kernel for it
  std::vector<std::string> dtypes;   // empty if the SoC profile lacks the operator
};

struct Info {
  std::string version;
  std::string engine;
  std::string simd_target;                // the one in use
  std::vector<std::string> simd_targets;  // all that this build can use here, best first
  int threads = 0;
  int devices = 0;
  std::string soc;
  bool soc_is_set = false;  // if not, every operator is available whatever `soc` supports
  int vector_cores = 0;
  int64_t unified_buffer_bytes = 0;
  std::vector<OperatorInfo> operators;
  bool has_cuda_module = false;
  std::vector<std::string> gpus;  // their names, on the cuda engine
};

// Throws std::runtime_error if a FOOTHILL_ setting has a bad value, or names an engine that cannot
// start.
__attribute__((visibility("default"))) Info GetInfo();

}  // namespace foothill

#endif  // FOOTHILL_FOOTHILL_INFO_H_
