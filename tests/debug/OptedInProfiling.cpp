#include <caffeine/debug/Profiler.hpp>

namespace Caffeine::Testing {

/// This file is compiled with CF_PROFILING=1 in every preset.
void runOptedInScope() {
    CF_PROFILE_SCOPE("Opted in");
}

} // namespace Caffeine::Testing
