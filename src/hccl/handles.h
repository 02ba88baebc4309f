// An HcclComm is a number that is never reused, so a dead one is always recognised.
#pragma once

#include <memory>

#include "hccl/communicator.h"

namespace foothill::hccl {

HcclComm NewHandle(std::shared_ptr<Communicator> communicator);
std::shared_ptr<Communicator> CommunicatorOf(HcclComm handle);
void EndHandle(HcclComm handle);

}  // namespace foothill::hccl
