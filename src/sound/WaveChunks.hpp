#pragma once

#include "sound/SoundDecoder.hpp"

#include <caffeine/io/Audio.hpp>

namespace Caffeine::Tools::Sound {

/// What a WAV or AIFF file says that libsndfile leaves out, or passes over in silence.
struct WaveChunks {
    /// These two make a file that libsndfile reads. For a WAV file they are a plain header and the
    /// samples, as it is strict about the order, padding and contents of chunks that it has no use
    /// for.
    std::string head;
    Bytes data;
    bool holdsMp3 = false;
    u32 channelMask = 0;
    /// The true length of an ADPCM sound, whose last block is padded; otherwise 0.
    u32 adpcmFrames = 0;
    u32 adpcmBlockFrames = 0;
    std::optional<Loop> loop;
};

/// Fails for a file that is cut short. Any other kind of file is all data.
Result<WaveChunks> readWaveChunks(Bytes file, CookContext& context);

/// A WAV file of a cooked sound's PCM, with its loop.
Result<Buffer> writeWave(const Assets::AudioMetadata& sound, Bytes pcm);

} // namespace Caffeine::Tools::Sound
