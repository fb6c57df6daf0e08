#pragma once

#include <caffeine/texture/Image.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include <algorithm>

namespace Caffeine::Tools {

/// Calls `body(y)` for each row of an image of this size, on `jobs` if there is enough to share.
template <typename Body>
void forEachRow(Threading::JobSystem* jobs, ImageSize size, const Body& body) {
    // Work that is bound by memory takes about 50 µs on this many, far more than a job costs.
    constexpr usize kTexelsPerJob = usize{1} << 17;
    const usize rowsPerJob = std::max<usize>(kTexelsPerJob / size.width, 1);
    Threading::parallelFor(jobs, size.height, rowsPerJob, [&](usize begin, usize end) {
        for (usize y = begin; y < end; ++y)
            body(y);
    });
}

} // namespace Caffeine::Tools
