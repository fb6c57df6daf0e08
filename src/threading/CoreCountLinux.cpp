#include <caffeine/threading/JobSystem.hpp>

#include <sched.h>
#include <thread>

namespace Caffeine::Threading {

// A cluster's scheduler or taskset grants a share of the machine through the affinity mask.
u32 JobSystem::coreCount() {
    cpu_set_t allowed;
    // Fails only where the machine has more cores than the set can hold.
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return std::thread::hardware_concurrency();
    return static_cast<u32>(CPU_COUNT(&allowed));
}

} // namespace Caffeine::Threading
