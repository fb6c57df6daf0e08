#pragma once

#include <caffeine/audio/AudioClip.hpp>

// The inner loops of the mixer, vectorised for the processor at hand.
namespace Caffeine::Audio {

/// Kernels work in whole vectors. Each may read and write this many floats past what it needs.
inline constexpr u32 kKernelSlack = 64;

/// Positions and steps are in source frames, with this many bits of fraction.
inline constexpr u32 kFractionBits = 32;
inline constexpr u64 kOneFrame = u64{1} << kFractionBits;
/// The most source frames that one output frame advances by.
inline constexpr u32 kMaxStep = 128;

/// Two channels of samples, one array each. For mono, both point to the same one.
struct Planes {
    f32* left = nullptr;
    f32* right = nullptr;

    Planes operator+(usize frames) const { return {left + frames, right + frames}; }
};

struct Gains {
    f32 left = 0.0f;
    f32 right = 0.0f;

    Gains operator+(Gains other) const { return {left + other.left, right + other.right}; }
    Gains operator-(Gains other) const { return {left - other.left, right - other.right}; }
    Gains operator*(f32 factor) const { return {left * factor, right * factor}; }
    friend bool operator==(Gains, Gains) = default;
};

/// A low-pass filter, sampled at (1 << phaseBits) + 1 offsets from 0 to 1 frame.
struct SincFilter {
    const f32* rows = nullptr; ///< One row of `taps` for each offset, on a cache line.
    u32 taps = 0;              ///< A multiple of 16.
    u32 phaseBits = 0;
};

/// Picks the kernels for this processor, which would otherwise happen in the first call to one.
void selectKernels();

/// Converts interleaved PCM of any alignment to floats in [-1, 1]. Touches no slack.
void decodePcm(const u8* pcm, u32 channels, u32 bitsPerSample, u32 frames, Planes out);

/// Sets out[i] to `source` at `position + i * step`. Reads one frame before that and two after.
void resampleCubic(const f32* source, u64 position, u64 step, u32 frames, f32* out);

/// As resampleCubic, but reads up to half of the filter's taps on each side.
void resampleSinc(const SincFilter& filter, const f32* source, u64 position, u64 step, u32 frames,
                  f32* out);

/// Adds `source[i] * (gains + slope * (i + 1))` to `sum`. Leaves the values in the slack as they
/// are.
void addScaled(Planes source, Gains gains, Gains slope, u32 frames, Planes sum);

} // namespace Caffeine::Audio
