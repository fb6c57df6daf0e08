#pragma once

#include "audio/Bus.hpp"
#include "audio/SincBank.hpp"

namespace Caffeine::Audio {

/// A place in a clip, and how it moves.
struct Playhead {
    u64 position = 0;
    u64 step = kOneFrame;
    bool loops = false;
    /// The frame from which it last jumped to the loop's start; 0 before the first jump.
    u32 jumpedFrom = 0;

    u32 frame() const { return static_cast<u32>(position >> kFractionBits); }
    void advance(const AudioClip& clip, u32 outputFrames);
    bool hasEnded(const AudioClip& clip) const { return frame() >= clip.frames(); }
};

/// Turns clips into floats at the output's rate. One serves all of a mixer's voices.
class ClipReader {
public:
    ClipReader();

    void setResampler(Resampler resampler) { m_resampler = resampler; }

    /// The next `frames` frames, at most kBlockFrames, with silence past the clip's end. Advances
    /// the playhead. The result lasts until the next call.
    Planes read(const AudioClip& clip, Playhead& playhead, u32 frames);

private:
    const SincBank& m_bank = SincBank::instance();
    Resampler m_resampler = Resampler::Cubic;
    StereoBuffer m_source;
    StereoBuffer m_output;
};

} // namespace Caffeine::Audio
