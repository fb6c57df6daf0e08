#pragma once

#include "sound/SoundDecoder.hpp"

#include <caffeine/io/Audio.hpp>

namespace Caffeine::Tools::Sound {

using SampleSink = std::function<void(Samples)>;

/// The frame at `toRate` that is nearest in time to `frame` at `fromRate`.
inline u64 rescale(u64 frame, u32 fromRate, u32 toRate) {
    return (frame * toRate + fromRate / 2) / fromRate;
}

/// Decodes a sound from its start, mixes it down and resamples it, and gives `sink` exactly the
/// frames that `target` describes, a block at a time, so that the whole is never held as floats.
/// Samples are finite, but may be past full scale.
Status convertSound(SoundDecoder& decoder, const Assets::AudioMetadata& target,
                    const SampleSink& sink);

} // namespace Caffeine::Tools::Sound
