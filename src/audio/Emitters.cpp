#include "audio/Emitters.hpp"

#include "audio/Parameters.hpp"

namespace Caffeine::Audio {

PlayOptions Emitters::Emitter::playOptions() const {
    return {.volume = settings.volume,
            .loop = settings.loop,
            .priority = settings.priority,
            .position = settings.spatial ? std::optional(position) : std::nullopt,
            .maxDistance = settings.maxDistance};
}

Emitters::Emitter* Emitters::find(u32 entity) {
    const auto found = m_emitters.find(entity);
    return found != m_emitters.end() ? &found->second : nullptr;
}

void Emitters::attach(u32 entity, const AudioEmitter& settings, ClipHandle clip, Vec2 position) {
    stop(entity);
    m_emitters[entity] = {settings, std::move(clip), position};
    if (settings.playOnSpawn) play(entity);
}

void Emitters::detach(u32 entity) {
    stop(entity);
    m_emitters.erase(entity);
}

void Emitters::move(u32 entity, Vec2 position) {
    Emitter* emitter = find(entity);
    if (!emitter || isNan(position)) return;
    emitter->position = position;
    AudioSource* source = m_pool.find(emitter->voice);
    if (source && emitter->settings.spatial) {
        m_pool.moveSource(*source, position, emitter->settings.maxDistance);
    }
}

void Emitters::play(u32 entity) {
    Emitter* emitter = find(entity);
    if (!emitter) return;
    stop(entity);
    if (emitter->settings.loop) {
        emitter->isLooping = true;
        emitter->isLate = false;
        startLoop(*emitter);
    } else if (const AudioSource* source = m_pool.play(emitter->clip, emitter->playOptions())) {
        emitter->voice = source->handle();
    }
}

void Emitters::stop(u32 entity) {
    Emitter* emitter = find(entity);
    if (!emitter) return;
    emitter->isLooping = false;
    if (AudioSource* source = m_pool.find(emitter->voice)) source->stop();
}

void Emitters::stopAll() {
    for (const auto& [entity, emitter] : m_emitters) {
        stop(entity);
    }
}

AudioSource* Emitters::sourceOf(u32 entity) {
    const Emitter* emitter = find(entity);
    return emitter ? m_pool.find(emitter->voice) : nullptr;
}

void Emitters::startLoop(Emitter& emitter) {
    if (!emitter.clip.isReady()) return;
    const AudioSource* source =
        m_pool.playIfImportant(emitter.clip, emitter.playOptions(), emitter.isLate);
    if (source) emitter.voice = source->handle();
    // A clip that cannot be played has been logged, and once is enough.
    if (source && source->isFree()) emitter.isLooping = false;
    emitter.isLate = true;
}

void Emitters::update() {
    for (auto& [entity, emitter] : m_emitters) {
        if (emitter.isLooping && !m_pool.find(emitter.voice)) startLoop(emitter);
    }
}

} // namespace Caffeine::Audio
