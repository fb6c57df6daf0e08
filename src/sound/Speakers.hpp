#pragma once

#include <caffeine/core/Types.hpp>

#include <span>
#include <vector>

namespace Caffeine::Tools::Sound {

/// Interleaved frames; full scale is -1 to 1.
using Samples = std::span<const f32>;

/// Where a channel is meant to be heard, as finely as a stereo mix can tell.
enum class Speaker : u8 { Left, Right, Centre, Subwoofer, SurroundLeft, SurroundRight };

/// The channels that a WAVE_FORMAT_EXTENSIBLE mask names or, with a mask of 0, the usual ones of a
/// WAV or FLAC file.
std::vector<Speaker> waveSpeakers(u32 channels, u32 mask = 0);
/// The channels of a Vorbis or Opus stream.
std::vector<Speaker> vorbisSpeakers(u32 channels);

/// Mixes channels down to one or two, with the weights of ITU-R BS.775, scaled so that the mix
/// cannot clip. For one thread at a time.
class Downmix {
public:
    Downmix(std::span<const Speaker> speakers, u32 channels);
    /// The result is valid until the next call, and while `frames` is.
    Samples apply(Samples frames);

private:
    usize m_inputChannels;
    usize m_outputChannels;
    std::vector<f32> m_weights; ///< For each output channel, the weight of each input.
    std::vector<f32> m_mixed;
};

} // namespace Caffeine::Tools::Sound
