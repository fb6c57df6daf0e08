#pragma once

#include <caffeine/core/Types.hpp>

namespace Caffeine::Audio {

/// The frames that repeat. Playing runs up to `end` and goes on from `start`.
struct Loop {
    u32 start = 0;
    u32 end = 0;

    /// A sound's loop points, or all of it where they are missing or not inside it.
    static Loop within(u32 frames, u32 start, u32 end) {
        return start < end && end <= frames ? Loop{start, end} : Loop{0, frames};
    }

    /// The frame that is heard at `frame`, counted as though the repeats were laid end to end.
    /// Playing that starts past the loop runs to the sound's end before it joins the loop, so
    /// `firstJump` says where the first jump is.
    u32 fold(u64 frame, u32 firstJump) const {
        return static_cast<u32>(frame < firstJump ? frame
                                                  : start + (frame - firstJump) % (end - start));
    }

    /// Where playing from `frame` of a sound of `frames` next jumps back.
    u32 jumpAfter(u64 frame, u32 frames) const { return frame < end ? end : frames; }
};

} // namespace Caffeine::Audio
