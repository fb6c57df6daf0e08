#pragma once

#include <caffeine/core/Types.hpp>

#include <chrono>

namespace Caffeine::Debug {

/// The cheapest steady counter that all cores share.
inline u64 readTicks() {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    return static_cast<u64>(std::chrono::steady_clock::now().time_since_epoch().count());
#endif
}

/// The counter at the first call of this function or of millisecondsPerTick().
u64 originTicks();

/// Measured once against the steady clock, which waits until the origin is 5 ms old.
f64 millisecondsPerTick();

} // namespace Caffeine::Debug
