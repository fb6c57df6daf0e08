#pragma once

#include "sound/SoundDecoder.hpp"

#include <caffeine/io/Audio.hpp>

namespace Caffeine::Tools::Sound {

/// What a WAV or AIFF file says that libsndfile leaves out, or passes over in silence.
struct WaveChunks {
    Bytes data;
    bool holdsMp3 = false;
    u32 channelMask = 0;
    /// The true length of an ADPCM sound, whose last block is padded; otherwise 0.
    u32 adpcmFrames = 0;
    u32 adpcmBlockFrames = 0;
    std::optional<Loop> loop;
    /// Where the data's 32-bit size is, if its writer never filled it in; otherwise 0.
    usize unsetSizeOffset = 0;
};

/// Fails for a file that is cut short. Finds nothing in other kinds of file.
Result<WaveChunks> readWaveChunks(Bytes file, CookContext& context);

/// A WAV file of a cooked sound's PCM, with its loop.
Result<Buffer> writeWave(const Assets::AudioMetadata& sound, Bytes pcm);

} // namespace Caffeine::Tools::Sound
