#pragma once

#include <caffeine/core/Buffer.hpp>

namespace Caffeine::Tools {

/// How an ICC profile, or else a gamma that is not 0, visibly differs from sRGB, such as "linear".
/// Null if it does not, or if the profile is not one of curves and primaries.
const char* differenceFromSrgb(Bytes profile, f64 gamma);

} // namespace Caffeine::Tools
