#pragma once

#include <caffeine/core/Math.hpp>

#include "audio/Kernels.hpp"

#include <algorithm>
#include <numbers>

// From what a game asks for to numbers that the mixer can trust.
namespace Caffeine::Audio {

template <typename Float>
Float clampedOr(Float value, Float low, Float high, Float ifNan) {
    return std::isnan(value) ? ifNan : std::clamp(value, low, high);
}

inline f32 volumeOr(f32 volume, f32 ifNan) {
    return clampedOr(volume, 0.0f, 1.0f, ifNan);
}

inline bool isNan(Vec2 position) {
    return std::isnan(position.x) || std::isnan(position.y);
}

/// Takes a gain below -140 dB as silence, which costs nothing to mix and makes no denormals.
inline f32 audibleGain(f32 gain) {
    return gain < 1e-7f ? 0.0f : gain;
}

/// The frame nearest to a time, from 0 to `frames`.
inline u32 frameAt(f64 seconds, u32 sampleRate, u32 frames) {
    return static_cast<u32>(clampedOr<f64>(std::round(seconds * sampleRate), 0.0, frames, 0.0));
}

/// Logs why not.
bool isPlayable(const AudioClip& clip);

/// What the clip says, or else what its size says.
inline f32 durationOf(const AudioClip& clip) {
    if (clip.duration > 0.0f) return clip.duration;
    return static_cast<f32>(static_cast<f64>(clip.frames()) / clip.sampleRate);
}

/// Mono is panned at constant power. For stereo, pan turns the far side down.
inline Gains panned(f32 volume, f32 pan, u32 channels) {
    const f32 angle = (pan + 1.0f) * std::numbers::pi_v<f32> / 4.0f;
    const Gains gains = channels == 1
                            ? Gains{std::cos(angle), std::sin(angle)}
                            : Gains{std::min(1.0f, 1.0f - pan), std::min(1.0f, 1.0f + pan)};
    return {audibleGain(gains.left * volume), audibleGain(gains.right * volume)};
}

struct Placement {
    f32 attenuation = 1.0f;
    f32 pan = 0.0f;
};

/// With no range, a sound is heard only from exactly where it is.
inline Placement placementOf(Vec2 source, Vec2 listener, f32 maxDistance) {
    const f64 dx = static_cast<f64>(source.x) - listener.x;
    const f64 dy = static_cast<f64>(source.y) - listener.y;
    if (dx == 0.0 && dy == 0.0) return {};
    if (maxDistance <= 0.0f) return {.attenuation = 0.0f};
    return {static_cast<f32>(
                clampedOr(1.0 - std::sqrt(dx * dx + dy * dy) / maxDistance, 0.0, 1.0, 0.0)),
            static_cast<f32>(clampedOr(dx / maxDistance, -1.0, 1.0, 0.0))};
}

} // namespace Caffeine::Audio
