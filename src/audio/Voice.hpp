#pragma once

#include "audio/ClipReader.hpp"
#include "audio/Mailbox.hpp"

#include <optional>

namespace Caffeine::Audio {

/// All that the game wants of one voice.
struct VoiceCommand {
    /// Empty for a stopped voice.
    AudioClip clip;
    /// Numbers each run of playing. A new number starts at `startFrame`; none is 0.
    u32 take = 0;
    u32 startFrame = 0;
    /// False for a clip's own beginning, whose attack a ramp would blunt.
    bool fadesIn = false;
    bool isPaused = false;
    bool loops = false;
    u64 step = kOneFrame;
    Gains gains;
};

/// Plays one effect at a time. The game's thread uses mailbox() and progressOf(); the audio thread
/// uses mix().
class Voice {
public:
    /// Stands for a frame in progressOf() once the take is over and its clip will not be read
    /// again.
    static constexpr u32 kEnded = ~u32{0};

    Mailbox<VoiceCommand>& mailbox() { return m_mailbox; }
    /// The frame that `take` has reached, or nothing if the mixer has not come to it.
    std::optional<u32> progressOf(u32 take) const;

    /// Adds the next `frames` frames to the bus. Returns whether it added anything or moved on.
    bool mix(ClipReader& reader, Bus& bus, u32 frames, bool isHeld);

private:
    bool fadeOut(ClipReader& reader, Bus& bus);

    Mailbox<VoiceCommand> m_mailbox;
    std::atomic<u64> m_progress{0};
    VoiceCommand m_command;
    Playhead m_playhead;
    GainRamp m_gains;
    bool m_hasClip = false;
    bool m_isSounding = false;
    bool m_fadesIn = false;
};

} // namespace Caffeine::Audio
