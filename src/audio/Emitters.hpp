#pragma once

#include "audio/SourcePool.hpp"

namespace Caffeine::Audio {

/// The emitters of entities. There may be many more than there are voices.
class Emitters {
public:
    explicit Emitters(SourcePool& pool) : m_pool(pool) {}

    void attach(u32 entity, const AudioEmitter& settings, ClipHandle clip, Vec2 position);
    void detach(u32 entity);
    void move(u32 entity, Vec2 position);
    void play(u32 entity);
    void stop(u32 entity);
    void stopAll();
    AudioSource* sourceOf(u32 entity);
    /// Finds voices for the loops that have none.
    void update();
    u32 count() const { return static_cast<u32>(m_emitters.size()); }

private:
    struct Emitter {
        AudioEmitter settings;
        ClipHandle clip;
        Vec2 position;
        VoiceHandle voice;
        /// Whether its loop should be sounding, with a voice or without.
        bool isLooping = false;
        /// Whether its loop has waited for a voice, and so should not come in with an attack.
        bool isLate = false;

        PlayOptions playOptions() const;
    };

    Emitter* find(u32 entity);
    void startLoop(Emitter& emitter);

    SourcePool& m_pool;
    std::unordered_map<u32, Emitter> m_emitters;
};

} // namespace Caffeine::Audio
