/* The limits that control groups put on this process. */
#ifndef WEIR_QUOTA_H
#define WEIR_QUOTA_H

#include <stdint.h>

/* Both read /proc and the cgroup file systems below `root`, which is "" except in tests, and give
 * the tightest limit of the process's group and its ancestors, or UINT64_MAX. */

/* The CPUs' worth of time, rounded up. */
uint64_t weir_cpu_quota(const char *root);
uint64_t weir_memory_quota(const char *root);

#endif
