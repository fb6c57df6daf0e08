#pragma once

#include "sound/Speakers.hpp"

namespace Caffeine::Tools::Sound {

/// The largest magnitude, or NaN if there is one; 0 for no samples.
f32 peakOf(Samples samples);

/// Scales finite samples by `gain`, clips them and rounds to nearest, ties to even.
void toPcm16(Samples samples, f32 gain, i16* into);

} // namespace Caffeine::Tools::Sound
