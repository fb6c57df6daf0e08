#pragma once

#include <caffeine/debug/Profiler.hpp>

namespace Caffeine::Studio {

/// The stretch of the profiler's time that is in view.
struct TimeWindow {
    f64 endMs = 0.0;
    f64 spanMs = 100.0;
};

/// Draws each thread's scopes in the rest of the current window. The wheel zooms `window`, and a
/// drag moves it. Returns whether either happened.
bool drawTimeline(const Debug::ProfileSnapshot& snapshot, TimeWindow& window);

} // namespace Caffeine::Studio
