#pragma once

#include <caffeine/audio/AudioSystem.hpp>

#include "audio/Mixer.hpp"

#include <unordered_map>

namespace Caffeine::Audio {

/// The game's side of the effects: the sources, who gets one, and the registered clips.
class SourcePool {
public:
    SourcePool(Mixer& mixer, Vec2 listener);

    AudioClip* registerClip(const AudioClip& clip);
    bool unregisterClip(const AudioClip* clip);

    AudioSource* play(const AudioClip* clip, const PlayOptions& options);
    AudioSource* play(const ClipHandle& asset, const PlayOptions& options);
    /// For a sound that can wait, and will ask again: it takes a voice only from a clearly less
    /// important one, so that two alike do not take turns.
    AudioSource* playIfImportant(const ClipHandle& asset, const PlayOptions& options, bool fadesIn);

    AudioSource* find(VoiceHandle handle);
    void stopAll();
    void moveListener(Vec2 listener);
    void moveSource(AudioSource& source, Vec2 position, f32 maxDistance) const;
    /// Starts what has loaded or been reloaded, and lets go of what has ended.
    void update();
    void addTo(AudioSystem::Stats& stats) const;

private:
    struct Importance {
        i32 priority = 0;
        f32 audibility = 0.0f;

        bool outranks(const Importance& other) const {
            return priority != other.priority ? priority > other.priority
                                              : audibility > other.audibility;
        }
    };

    Importance importanceOf(const PlayOptions& options) const;
    AudioSource* freeOrLeastImportant();
    AudioSource* acquire(const PlayOptions& options);
    void assign(AudioSource& source, const PlayOptions& options);

    std::vector<AudioSource> m_sources;
    /// Each is also its own keep-alive, so its count of owners says whether the mixer may read it.
    std::unordered_map<const AudioClip*, std::shared_ptr<AudioClip>> m_clips;
    Vec2 m_listener;
    /// Where the search for a free source starts, so that each is reused as late as can be.
    usize m_next = 0;
    u32 m_stolen = 0;
    /// No sound at or below this was able to take a voice since the last update().
    std::optional<Importance> m_refusedUpTo;
};

} // namespace Caffeine::Audio
