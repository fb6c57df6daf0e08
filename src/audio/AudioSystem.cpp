#include <caffeine/assets/AssetManager.hpp>
#include <caffeine/audio/AudioSystem.hpp>
#include <caffeine/debug/LogSystem.hpp>
#include <caffeine/events/EventBus.hpp>

#include "audio/Emitters.hpp"
#include "audio/MusicPlayer.hpp"
#include "audio/Output.hpp"
#include "audio/Parameters.hpp"

namespace Caffeine::Audio {
namespace {

/// Of the mix when there is no device to ask.
constexpr u32 kSilentSampleRate = 48000;
/// Offline, music is waited for this often. It uses up less than MusicRing::kReadyFrames.
constexpr u32 kOfflineChunkFrames = 4 * kBlockFrames;
/// Longer than any path, so that playing a name allocates nothing.
constexpr usize kNameCapacity = 4096;

} // namespace

/// What exists from init() to shutdown(). The output is last, so that it stops first.
struct RunningAudio {
    RunningAudio(u32 sampleRate, u32 sfx, u32 decks, Vec2 listener)
        : mixer(sampleRate, sfx, decks), pool(mixer, listener) {}

    bool isOffline() const { return !output; }

    Mixer mixer;
    SourcePool pool;
    Emitters emitters{pool};
    MusicPlayer music{mixer};
#if CF_PROFILER_MACROS
    std::optional<Debug::ProfileTrack> offlineTrack;
#endif
    std::optional<Output> output;
};

struct AudioSystem::Parts {
    Parts() { name.reserve(kNameCapacity); }

    /// Logs why not.
    bool canStart(u32 sfx, u32 music) const {
        if (running) {
            CF_ERROR("Audio", "the audio system is running already; call shutdown() first");
        } else if (sfx > kMaxSfxChannels || music > kMaxMusicChannels) {
            CF_ERROR("Audio", "cannot mix %u effects and %u music tracks: the most is %u and %u",
                     sfx, music, kMaxSfxChannels, kMaxMusicChannels);
        } else {
            return true;
        }
        return false;
    }

    void start(u32 sampleRate, u32 sfx, u32 music) {
        running.emplace(sampleRate, sfx, music, listener);
        sendMaster();
    }

    void sendMaster() {
        if (!running) return;
        running->mixer.mailbox().send({.effectsGain = audibleGain(masterVolume * sfxVolume),
                                       .musicGain = audibleGain(masterVolume * musicVolume),
                                       .isPaused = isPaused,
                                       .resampler = resampler},
                                      nullptr);
    }

    template <typename T>
    Assets::AssetHandle<T> load(std::string_view wanted) {
        if (!running) return {};
        name = wanted;
        if (!assets) {
            CF_ERROR("Audio", "%s: cannot play a name before setAssetManager()", name.c_str());
            return {};
        }
        return running->isOffline() ? assets->loadSync<T>(name.c_str())
                                    : assets->loadAsync<T>(name.c_str());
    }

    std::optional<RunningAudio> running;
    Assets::AssetManager* assets = nullptr;
    Events::Subscription onEntityDestroyed;
    std::string name;
    std::atomic<bool> renderWaitsForMusic{true};
    f32 masterVolume = 1.0f;
    f32 musicVolume = 1.0f;
    f32 sfxVolume = 1.0f;
    bool isPaused = false;
    Resampler resampler = Resampler::Cubic;
    Vec2 listener;
    Vec2 forward{1.0f, 0.0f};
};

AudioSystem::AudioSystem() : m_parts(std::make_unique<Parts>()) {}

AudioSystem::~AudioSystem() = default;

bool AudioSystem::init(u32 sfxChannelCount, u32 musicChannelCount) {
    if (!m_parts->canStart(sfxChannelCount, musicChannelCount)) return false;
    auto device = Platform::AudioDevice::open();
    const u32 rate = device ? std::clamp((*device)->sampleRate(), kMinOutputRate, kMaxOutputRate)
                            : kSilentSampleRate;
    m_parts->start(rate, sfxChannelCount, musicChannelCount);
    m_parts->running->output.emplace(m_parts->running->mixer, std::move(device));
    return true;
}

bool AudioSystem::initOffline(u32 sampleRate, u32 sfx, u32 music) {
    if (!m_parts->canStart(sfx, music)) return false;
    if (sampleRate < kMinOutputRate || sampleRate > kMaxOutputRate) {
        CF_ERROR("Audio", "cannot mix at %u Hz: the rate must be from %u to %u", sampleRate,
                 kMinOutputRate, kMaxOutputRate);
        return false;
    }
    m_parts->start(sampleRate, sfx, music);
#if CF_PROFILER_MACROS
    m_parts->running->offlineTrack.emplace(
        "Audio", std::initializer_list<const char*>{Mixer::kProfileScope});
#endif
    return true;
}

void AudioSystem::shutdown() {
    m_parts->running.reset();
}

void AudioSystem::render(f32* stereo, u32 frames) {
    auto& running = m_parts->running;
    if (!running || !running->isOffline()) {
        std::fill_n(stereo, 2 * usize{frames}, 0.0f);
        return;
    }
#if CF_PROFILER_MACROS
    const Debug::ProfileTrack::Use use(*running->offlineTrack);
#endif
    for (u64 done = 0; done < frames; done += kOfflineChunkFrames) {
        if (m_parts->renderWaitsForMusic) running->music.waitForData();
        running->mixer.render(stereo + 2 * done,
                              static_cast<u32>(std::min<u64>(kOfflineChunkFrames, frames - done)));
    }
}

void AudioSystem::setRenderWaitsForMusic(bool waits) {
    m_parts->renderWaitsForMusic = waits;
}

void AudioSystem::setAssetManager(Assets::AssetManager* assets) {
    m_parts->assets = assets;
}

void AudioSystem::setEventBus(Events::EventBus* bus) {
    m_parts->onEntityDestroyed.reset();
    if (!bus) return;
    m_parts->onEntityDestroyed = bus->subscribeScoped<Events::OnEntityDestroyed>(
        [this](const Events::OnEntityDestroyed& event) { detachEmitter(event.entityId); });
}

AudioClip* AudioSystem::registerClip(const u8* data, u64 size, u32 sampleRate, u16 channels,
                                     u16 bitsPerSample, f32 duration) {
    if (!m_parts->running) {
        CF_ERROR("Audio", "cannot register a clip before init()");
        return nullptr;
    }
    return m_parts->running->pool.registerClip(
        {data, size, sampleRate, channels, bitsPerSample, duration});
}

bool AudioSystem::unregisterClip(const AudioClip* clip) {
    return !m_parts->running || m_parts->running->pool.unregisterClip(clip);
}

AudioSource* AudioSystem::playSFX(const AudioClip* clip, f32 volume, f32 pan) {
    return playSFX(clip, {.volume = volume, .pan = pan});
}

AudioSource* AudioSystem::playSFX(const AudioClip* clip, const PlayOptions& options) {
    return m_parts->running ? m_parts->running->pool.play(clip, options) : nullptr;
}

AudioSource* AudioSystem::playSFXAt(const AudioClip* clip, Vec2 worldPos, f32 maxDistance) {
    return playSFX(clip, {.position = worldPos, .maxDistance = maxDistance});
}

AudioSource* AudioSystem::playSFX(const ClipHandle& clip, f32 volume, f32 pan) {
    return playSFX(clip, {.volume = volume, .pan = pan});
}

AudioSource* AudioSystem::playSFX(const ClipHandle& clip, const PlayOptions& options) {
    return m_parts->running ? m_parts->running->pool.play(clip, options) : nullptr;
}

AudioSource* AudioSystem::playSFXAt(const ClipHandle& clip, Vec2 worldPos, f32 maxDistance) {
    return playSFX(clip, {.position = worldPos, .maxDistance = maxDistance});
}

AudioSource* AudioSystem::playSFX(std::string_view name, f32 volume, f32 pan) {
    return playSFX(m_parts->load<Assets::AudioClip>(name), volume, pan);
}

AudioSource* AudioSystem::playSFX(std::string_view name, const PlayOptions& options) {
    return playSFX(m_parts->load<Assets::AudioClip>(name), options);
}

AudioSource* AudioSystem::playSFXAt(std::string_view name, Vec2 worldPos, f32 maxDistance) {
    return playSFXAt(m_parts->load<Assets::AudioClip>(name), worldPos, maxDistance);
}

AudioSource* AudioSystem::source(VoiceHandle handle) {
    return m_parts->running ? m_parts->running->pool.find(handle) : nullptr;
}

void AudioSystem::stopAllSFX() {
    if (!m_parts->running) return;
    m_parts->running->emitters.stopAll();
    m_parts->running->pool.stopAll();
}

bool AudioSystem::playMusic(const MusicHandle& track, const MusicOptions& options) {
    return m_parts->running && m_parts->running->music.play({track, options});
}

bool AudioSystem::playMusic(std::string_view name, const MusicOptions& options) {
    return playMusic(m_parts->load<Assets::AudioStream>(name), options);
}

bool AudioSystem::crossfadeTo(const MusicHandle& track, f32 seconds, const MusicOptions& options) {
    MusicPlayer::Request request{.asset = track, .options = options, .isCrossfade = true};
    request.options.fadeInSeconds = seconds;
    return m_parts->running && m_parts->running->music.play(std::move(request));
}

bool AudioSystem::crossfadeTo(std::string_view name, f32 seconds, const MusicOptions& options) {
    return crossfadeTo(m_parts->load<Assets::AudioStream>(name), seconds, options);
}

void AudioSystem::stopMusic(f32 fadeSeconds) {
    if (m_parts->running) m_parts->running->music.stop(fadeSeconds);
}

void AudioSystem::setMusicPaused(bool paused) {
    if (m_parts->running) m_parts->running->music.setPaused(paused);
}

void AudioSystem::seekMusic(f64 seconds) {
    if (m_parts->running) m_parts->running->music.seek(seconds);
}

f64 AudioSystem::musicTime() const {
    return m_parts->running ? m_parts->running->music.seconds() : 0.0;
}

f64 AudioSystem::musicDuration() const {
    return m_parts->running ? m_parts->running->music.duration() : 0.0;
}

void AudioSystem::setListenerPosition(Vec2 pos, Vec2 forward) {
    if (!isNan(forward)) m_parts->forward = forward;
    if (isNan(pos)) return;
    m_parts->listener = pos;
    if (m_parts->running) m_parts->running->pool.moveListener(pos);
}

void AudioSystem::setSourcePosition(AudioSource* source, Vec2 worldPos, f32 maxDistance) {
    if (source && m_parts->running)
        m_parts->running->pool.moveSource(*source, worldPos, maxDistance);
}

bool AudioSystem::attachEmitter(u32 entityId, const AudioEmitter& emitter, Vec2 worldPos) {
    if (emitter.clipPath.truncated()) {
        CF_ERROR("Audio", "%s...: an emitter's clipPath holds at most %zu bytes",
                 emitter.clipPath.c_str(), emitter.clipPath.capacity());
        return false;
    }
    const ClipHandle clip = m_parts->load<Assets::AudioClip>(emitter.clipPath.view());
    if (!clip.isValid()) return false;
    m_parts->running->emitters.attach(entityId, emitter, clip, worldPos);
    return true;
}

void AudioSystem::detachEmitter(u32 entityId) {
    if (m_parts->running) m_parts->running->emitters.detach(entityId);
}

void AudioSystem::setEmitterPosition(u32 entityId, Vec2 worldPos) {
    if (m_parts->running) m_parts->running->emitters.move(entityId, worldPos);
}

void AudioSystem::playEmitter(u32 entityId) {
    if (m_parts->running) m_parts->running->emitters.play(entityId);
}

void AudioSystem::stopEmitter(u32 entityId) {
    if (m_parts->running) m_parts->running->emitters.stop(entityId);
}

AudioSource* AudioSystem::emitterSource(u32 entityId) {
    return m_parts->running ? m_parts->running->emitters.sourceOf(entityId) : nullptr;
}

void AudioSystem::setMasterVolume(f32 volume) {
    m_parts->masterVolume = volumeOr(volume, m_parts->masterVolume);
    m_parts->sendMaster();
}

void AudioSystem::setMusicVolume(f32 volume) {
    m_parts->musicVolume = volumeOr(volume, m_parts->musicVolume);
    m_parts->sendMaster();
}

void AudioSystem::setSFXVolume(f32 volume) {
    m_parts->sfxVolume = volumeOr(volume, m_parts->sfxVolume);
    m_parts->sendMaster();
}

void AudioSystem::setMasterPaused(bool paused) {
    m_parts->isPaused = paused;
    m_parts->sendMaster();
}

void AudioSystem::setResampler(Resampler resampler) {
    m_parts->resampler = resampler;
    m_parts->sendMaster();
}

void AudioSystem::update(f64) {
    auto& running = m_parts->running;
    if (!running) return;
    CF_PROFILE_SCOPE("Audio update");
    running->pool.update();
    running->emitters.update();
    running->music.update();
    if (running->output) running->output->update();
}

bool AudioSystem::isInitialized() const {
    return m_parts->running.has_value();
}

u32 AudioSystem::sampleRate() const {
    return m_parts->running ? m_parts->running->mixer.sampleRate() : 0;
}

f32 AudioSystem::masterVolume() const {
    return m_parts->masterVolume;
}

f32 AudioSystem::musicVolume() const {
    return m_parts->musicVolume;
}

f32 AudioSystem::sfxVolume() const {
    return m_parts->sfxVolume;
}

bool AudioSystem::masterPaused() const {
    return m_parts->isPaused;
}

Resampler AudioSystem::resampler() const {
    return m_parts->resampler;
}

Vec2 AudioSystem::listenerPosition() const {
    return m_parts->listener;
}

Vec2 AudioSystem::listenerForward() const {
    return m_parts->forward;
}

AudioSystem::Stats AudioSystem::stats() const {
    Stats stats{.musicVolume = m_parts->musicVolume};
    auto& running = m_parts->running;
    if (!running) return stats;
    const Meters& meters = running->mixer.meters();
    running->pool.addTo(stats);
    stats.musicPlaying = running->music.isPlaying();
    stats.peakLeft = meters.peakLeft;
    stats.peakRight = meters.peakRight;
    stats.peakLevel = std::max(stats.peakLeft, stats.peakRight);
    stats.limiterGain = meters.limiterGain;
    stats.mixerLoad = meters.load;
    stats.underruns = running->mixer.music().underruns();
    stats.emitters = running->emitters.count();
    stats.framesMixed = meters.frames;
    stats.hasDevice = running->output && running->output->hasDevice();
    return stats;
}

} // namespace Caffeine::Audio
