#include "debug/Ticks.hpp"

#include <thread>

namespace Caffeine::Debug {
namespace {

struct ClockReading {
    u64 ticks;
    std::chrono::steady_clock::time_point time;
};

/// Both clocks at one moment: the tightest of a few tries, as the thread may be preempted.
ClockReading readBothClocks() {
    ClockReading best{};
    u64 bestSpread = ~u64{0};
    for (int i = 0; i < 5; ++i) {
        const u64 before = readTicks();
        const auto time = std::chrono::steady_clock::now();
        const u64 spread = readTicks() - before;
        if (spread < bestSpread) {
            bestSpread = spread;
            best = {before + spread / 2, time};
        }
    }
    return best;
}

const ClockReading& originReading() {
    static const ClockReading origin = readBothClocks();
    return origin;
}

} // namespace

u64 originTicks() {
    return originReading().ticks;
}

f64 millisecondsPerTick() {
    static const f64 rate = [] {
        const ClockReading& origin = originReading();
        std::this_thread::sleep_until(origin.time + std::chrono::milliseconds(5));
        const ClockReading now = readBothClocks();
        return std::chrono::duration<f64, std::milli>(now.time - origin.time).count() /
               static_cast<f64>(now.ticks - origin.ticks);
    }();
    return rate;
}

} // namespace Caffeine::Debug
