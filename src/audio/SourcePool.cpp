#include "audio/SourcePool.hpp"

#include "audio/Parameters.hpp"

namespace Caffeine::Audio {
namespace {

/// How much louder a waiting sound must be than the one whose voice it takes: 2 dB.
constexpr f32 kTakeOverMargin = 1.25f;

/// Unique in the process, so that a handle means nothing to another system or after a restart.
u32 nextGeneration() {
    static std::atomic<u32> last{0};
    const u32 generation = ++last;
    return generation != 0 ? generation : ++last;
}

} // namespace

SourcePool::SourcePool(Mixer& mixer, Vec2 listener)
    : m_sources(mixer.voices().size()), m_listener(listener) {
    for (u32 i = 0; i < m_sources.size(); ++i) {
        m_sources[i].m_voice = &mixer.voices()[i];
        m_sources[i].m_outputRate = mixer.sampleRate();
        m_sources[i].m_handle.index = i;
    }
}

AudioClip* SourcePool::registerClip(const AudioClip& clip) {
    if (!isPlayable(clip)) return nullptr;
    auto owned = std::make_shared<AudioClip>(clip);
    owned->duration = durationOf(clip);
    m_clips.emplace(owned.get(), owned);
    return owned.get();
}

bool SourcePool::unregisterClip(const AudioClip* clip) {
    const auto found = m_clips.find(clip);
    if (found == m_clips.end()) return true;
    for (AudioSource& source : m_sources) {
        if (source.m_owner == found->second) source.stop();
        source.m_voice->mailbox().releaseSuperseded();
    }
    if (found->second.use_count() > 1) return false;
    m_clips.erase(found);
    return true;
}

AudioSource* SourcePool::play(const AudioClip* clip, const PlayOptions& options) {
    AudioSource* source = clip && isPlayable(*clip) ? acquire(options) : nullptr;
    if (!source) return nullptr;
    const auto registered = m_clips.find(clip);
    source->setClip(*clip, registered != m_clips.end() ? registered->second : nullptr);
    source->startTake(options.startSeconds > 0.0f);
    return source;
}

AudioSource* SourcePool::play(const ClipHandle& asset, const PlayOptions& options) {
    const Assets::LoadStatus status = asset.status();
    if (status == Assets::LoadStatus::Unloaded || status == Assets::LoadStatus::Failed) {
        return nullptr;
    }
    AudioSource* source = acquire(options);
    if (source) source->startAsset(asset, options.startSeconds > 0.0f);
    return source;
}

AudioSource* SourcePool::playIfImportant(const ClipHandle& asset, const PlayOptions& options,
                                         bool fadesIn) {
    Importance claim = importanceOf(options);
    claim.audibility /= kTakeOverMargin;
    if (!asset.isReady() || (m_refusedUpTo && !claim.outranks(*m_refusedUpTo))) return nullptr;
    AudioSource* source = freeOrLeastImportant();
    if (!source) return nullptr;
    if (!source->isFree()) {
        const Importance holder{source->m_priority, source->audibility()};
        if (!claim.outranks(holder)) m_refusedUpTo = holder;
        if (!claim.outranks(holder) || claim.audibility == 0.0f) return nullptr;
    }
    assign(*source, options);
    source->startAsset(asset, fadesIn);
    return source;
}

SourcePool::Importance SourcePool::importanceOf(const PlayOptions& options) const {
    const Placement placement =
        options.position ? placementOf(*options.position, m_listener, options.maxDistance)
                         : Placement{};
    return {options.priority, volumeOr(options.volume, 0.0f) * placement.attenuation};
}

AudioSource* SourcePool::freeOrLeastImportant() {
    const auto rank = [](const AudioSource& source) {
        return std::tuple(source.m_priority, source.audibility(), source.m_handle.generation);
    };
    AudioSource* least = nullptr;
    for (usize i = 0, index = m_next; i < m_sources.size(); ++i, ++index) {
        if (index == m_sources.size()) index = 0;
        AudioSource& source = m_sources[index];
        if (source.isFree()) return &source;
        if (!least || rank(source) < rank(*least)) least = &source;
    }
    return least;
}

AudioSource* SourcePool::acquire(const PlayOptions& options) {
    AudioSource* source = freeOrLeastImportant();
    if (!source) return nullptr;
    if (!source->isFree()) {
        const Importance claim = importanceOf(options);
        const bool isForNothing = claim.priority == source->m_priority &&
                                  claim.audibility == 0.0f && source->audibility() > 0.0f;
        if (claim.priority < source->m_priority || isForNothing) return nullptr;
    }
    assign(*source, options);
    return source;
}

/// Leaves the source without a clip. The mixer hears of it when the caller starts a take.
void SourcePool::assign(AudioSource& source, const PlayOptions& options) {
    source.settle();
    if (source.m_state != AudioSource::State::Free) ++m_stolen;
    source.letGo();
    m_next = source.m_handle.index + 1;

    source.setClip({}, nullptr);
    source.m_lastAsset = {};
    source.m_handle.generation = nextGeneration();
    source.m_volume = volumeOr(options.volume, 0.0f);
    source.m_attenuation = 1.0f;
    source.m_pan = clampedOr(options.pan, -1.0f, 1.0f, 0.0f);
    source.m_pitch = clampedOr(options.pitch, kMinPitch, kMaxPitch, 1.0f);
    source.m_loops = options.loop;
    source.m_priority = options.priority;
    source.m_startSeconds = options.startSeconds;
    source.m_position = options.position;
    source.m_maxDistance = options.maxDistance;
    source.hearFrom(m_listener);
    source.m_state = AudioSource::State::Playing;
}

AudioSource* SourcePool::find(VoiceHandle handle) {
    if (handle.index >= m_sources.size()) return nullptr;
    AudioSource& source = m_sources[handle.index];
    return source.m_handle == handle && !source.isFree() ? &source : nullptr;
}

void SourcePool::stopAll() {
    for (AudioSource& source : m_sources) {
        source.stop();
    }
}

void SourcePool::moveListener(Vec2 listener) {
    m_listener = listener;
    for (AudioSource& source : m_sources) {
        source.hearFrom(listener);
    }
}

void SourcePool::moveSource(AudioSource& source, Vec2 position, f32 maxDistance) const {
    if (isNan(position) || std::isnan(maxDistance)) return;
    source.m_position = position;
    source.m_maxDistance = maxDistance;
    source.hearFrom(m_listener);
}

void SourcePool::update() {
    m_refusedUpTo.reset();
    for (AudioSource& source : m_sources) {
        source.settle();
        source.m_voice->mailbox().releaseSuperseded();
        source.followAsset();
    }
}

void SourcePool::addTo(AudioSystem::Stats& stats) const {
    for (const AudioSource& source : m_sources) {
        const AudioSource::State state = source.state();
        stats.activeSFX += state == AudioSource::State::Playing;
        stats.sfxPoolUsed += state != AudioSource::State::Free;
    }
    stats.sfxPoolTotal = static_cast<u32>(m_sources.size());
    stats.voicesStolen = m_stolen;
}

} // namespace Caffeine::Audio
