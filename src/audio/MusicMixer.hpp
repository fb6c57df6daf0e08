#pragma once

#include "audio/Mailbox.hpp"
#include "audio/MusicRing.hpp"

#include <vector>

namespace Caffeine::Audio {

/// All that the game wants of the music.
struct MusicCommand {
    /// What to play; null for silence.
    MusicRing* ring = nullptr;
    /// Changes whenever `ring` is to be switched to.
    u32 take = 0;
    /// A new take of the same track is a seek or a reload, and carries on that track's fade.
    u32 track = 0;
    /// Changes when all that is sounding is to stop at once.
    u32 cut = 0;
    /// Over this many frames the new track comes in and the others go out.
    u32 fadeFrames = 0;
    /// False for a track's own beginning, whose attack a ramp would blunt.
    bool rampsIn = false;
    bool isPaused = false;
    f32 gain = 1.0f;
};

/// Plays and crossfades streamed tracks. The game's thread uses mailbox() and underruns(); the
/// audio thread uses the rest.
class MusicMixer {
public:
    MusicMixer(u32 deckCount, u32 rampFrames);

    Mailbox<MusicCommand>& mailbox() { return m_mailbox; }
    usize deckCount() const { return m_decks.size(); }
    u32 underruns() const { return m_underruns.load(std::memory_order_relaxed); }

    /// Whether a track that is playing, or about to, has fewer than MusicRing::kReadyFrames.
    bool isShortOfData();
    /// Adds the next `frames` frames to the bus. Returns whether it added anything.
    bool mix(Bus& bus, u32 frames, bool isHeld);

private:
    /// A quarter of a sine going in or of a cosine going out, so that the two sum to equal power.
    struct Fade {
        f32 peak = 0.0f;
        bool isOut = false;
        u32 frames = 0;
        u32 done = 0;

        f32 level() const;
    };

    struct Deck {
        MusicRing* ring = nullptr;
        u32 track = 0;
        Fade fade;
        /// Rises from 0 to 1 over a ramp after a pause, a seek or an underrun.
        f32 gate = 0.0f;
        bool isSounding = false;

        f32 gain() const { return fade.level() * gate; }
    };

    void receive();
    void obeyCommand(Bus& bus);
    void startTrack(Bus& bus);
    void play(Deck& deck, Bus& bus, u32 frames);
    void fadeOut(Deck& deck, Bus& bus);
    void eject(Deck& deck, Bus& bus);

    Mailbox<MusicCommand> m_mailbox;
    MusicCommand m_command;
    u32 m_obeyedTake = 0;
    u32 m_obeyedCut = 0;
    std::vector<Deck> m_decks;
    StereoBuffer m_scratch;
    bool m_hasSounded = false;
    std::atomic<u32> m_underruns{0};
};

} // namespace Caffeine::Audio
