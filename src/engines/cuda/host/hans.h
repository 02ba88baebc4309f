// Queues the HANS kernels. The twin of codec/hans.h.
#pragma once

#include "engines/cuda/host/hans_job.h"
#include "engines/cuda/host/queue.h"

namespace foothill::gpu {

// At any alignment.
uint64_t HansEncodeWorkspaceBytes(int64_t count);
uint64_t HansDecodeWorkspaceBytes(int64_t count);

// These set the job's last three members.
void HansEncode(Queue& queue, HansJob job, uint8_t* workspace);

// Damage is the queue's verdict.
void HansDecode(Queue& queue, HansJob job, uint8_t* workspace);

}  // namespace foothill::gpu
