#pragma once

#include <caffeine/audio/AudioEmitter.hpp>
#include <caffeine/audio/AudioSource.hpp>

namespace Caffeine::Events {
class EventBus;
}

namespace Caffeine::Audio {

using MusicHandle = Assets::AssetHandle<Assets::AudioStream>;

struct MusicOptions {
    f32 volume = 1.0f; ///< Of this track, from 0 to 1.
    bool loop = true;  ///< Between the track's loop points, or all of it if it has none.
    f32 fadeInSeconds = 0.0f;
    f64 startSeconds = 0.0;
};

/// Plays effects from a fixed pool of voices, and music streamed from disk.
///
///     AudioSystem audio;
///     audio.init();
///     audio.setAssetManager(&assets);
///     audio.playMusic("theme");
///     while (running) {
///         if (jumped) audio.playSFXAt("jump", player.position);
///         audio.setListenerPosition(camera.position());
///         audio.update(dt);
///     }
///
/// One thread at a time, the game's, calls it and its sources; render() alone may run on another.
/// The mixer and the disk have threads of their own, and no call but shutdown() waits for them.
/// Before init() nothing plays, but settings are kept. Values are clamped to their ranges, and a
/// NaN is ignored. What is refused for a mistake is logged with the reason.
class AudioSystem {
public:
    static constexpr u32 kMaxSfxChannels = 4096;
    static constexpr u32 kMaxMusicChannels = 16;
    static constexpr u32 kMinOutputRate = 8000;
    static constexpr u32 kMaxOutputRate = 384000;

    AudioSystem();
    ~AudioSystem();
    AudioSystem(const AudioSystem&) = delete;
    AudioSystem& operator=(const AudioSystem&) = delete;

    /// Starts mixing to the default device; call it from the main thread. With no device it warns,
    /// and mixes in silence at the same pace until there is one. Fails only if it is running
    /// already, or for counts over the limits. `musicChannelCount` tracks can sound at once, and a
    /// crossfade takes two.
    bool init(u32 sfxChannelCount = 32, u32 musicChannelCount = 2);
    /// Starts with no device and no clock: time passes only in render().
    bool initOffline(u32 sampleRate, u32 sfx = 32, u32 music = 2);
    /// Ends all sound, and the life of every source, emitter and registered clip.
    void shutdown();

    /// After initOffline, mixes the next `frames` frames into `stereo`, interleaved. Otherwise it
    /// writes silence. It never locks, allocates or frees.
    void render(f32* stereo, u32 frames);
    /// Whether render() waits for music to be read, so that the same calls give the same samples.
    /// It does unless this is turned off, as it should be to feed a device of your own.
    void setRenderWaitsForMusic(bool waits);

    /// Where names and emitters find their assets. It must live while they are used.
    void setAssetManager(Assets::AssetManager* assets);
    /// OnEntityDestroyed on this bus, which must belong to the game's thread, detaches that
    /// entity's emitter. Either may outlive the other.
    void setEventBus(Events::EventBus* bus);

    /// Describes PCM in memory, or returns null if it cannot be played. The bytes are borrowed
    /// until shutdown(), or until unregisterClip returns true. A `duration` of 0 is worked out.
    AudioClip* registerClip(const u8* data, u64 size, u32 sampleRate = 44100, u16 channels = 2,
                            u16 bitsPerSample = 16, f32 duration = 0.0f);
    /// Stops what is playing a registered clip, and frees it if the mixer is done with its bytes.
    /// Otherwise it returns false: call it again in a later frame.
    bool unregisterClip(const AudioClip* clip);

    /// Starts an effect, without allocating. Returns null if the clip cannot be played, or if every
    /// voice has a more important sound.
    AudioSource* playSFX(const AudioClip* clip, f32 volume = 1.0f, f32 pan = 0.0f);
    AudioSource* playSFX(const AudioClip* clip, const PlayOptions& options);
    AudioSource* playSFXAt(const AudioClip* clip, Vec2 worldPos, f32 maxDistance = 500.0f);

    /// The voice keeps the asset alive. One that is still loading starts in the update() after it
    /// has loaded.
    AudioSource* playSFX(const ClipHandle& clip, f32 volume = 1.0f, f32 pan = 0.0f);
    AudioSource* playSFX(const ClipHandle& clip, const PlayOptions& options);
    AudioSource* playSFXAt(const ClipHandle& clip, Vec2 worldPos, f32 maxDistance = 500.0f);

    /// Loads the asset, in the background unless offline, and plays its handle.
    AudioSource* playSFX(std::string_view name, f32 volume = 1.0f, f32 pan = 0.0f);
    AudioSource* playSFX(std::string_view name, const PlayOptions& options);
    AudioSource* playSFXAt(std::string_view name, Vec2 worldPos, f32 maxDistance = 500.0f);

    /// The source of a sound that is playing or paused; null once that sound is over.
    AudioSource* source(VoiceHandle handle);
    void stopAllSFX();

    /// Replaces the music. Returns false, and leaves the music as it is, if the track has failed to
    /// load or there is no music channel. One that is still loading starts in a later update().
    bool playMusic(const MusicHandle& track, const MusicOptions& options = {});
    bool playMusic(std::string_view name, const MusicOptions& options = {});
    /// As playMusic, but the old music fades out as the new fades in, at constant power, from when
    /// the new is buffered. `seconds` takes the place of options.fadeInSeconds.
    bool crossfadeTo(const MusicHandle& track, f32 seconds, const MusicOptions& options = {});
    bool crossfadeTo(std::string_view name, f32 seconds, const MusicOptions& options = {});
    void stopMusic(f32 fadeSeconds = 0.0f);
    /// Starting a track ends the pause.
    void setMusicPaused(bool paused);
    /// Goes to the nearest frame of the latest track.
    void seekMusic(f64 seconds);
    /// Seconds into the latest track, as far as it has been mixed; 0 without one.
    f64 musicTime() const;
    /// 0 while the latest track is loading.
    f64 musicDuration() const;

    /// `forward` is kept for the game, and changes nothing that is heard.
    void setListenerPosition(Vec2 pos, Vec2 forward = {1.0f, 0.0f});
    /// Makes a sound spatial, or moves it.
    void setSourcePosition(AudioSource* source, Vec2 worldPos, f32 maxDistance = 500.0f);

    /// Gives an entity its one emitter, in place of any earlier one, and loads the clip. A looping
    /// emitter that has no voice gets one as soon as it is among the most important sounds.
    bool attachEmitter(u32 entityId, const AudioEmitter& emitter, Vec2 worldPos = {});
    /// Stops its sound too.
    void detachEmitter(u32 entityId);
    void setEmitterPosition(u32 entityId, Vec2 worldPos);
    /// Plays from the start.
    void playEmitter(u32 entityId);
    void stopEmitter(u32 entityId);
    /// The emitter's voice, or null while it has none. Stop a looping one with stopEmitter.
    AudioSource* emitterSource(u32 entityId);

    /// Volumes are linear, from 0 to 1.
    void setMasterVolume(f32 volume);
    void setMusicVolume(f32 volume);
    void setSFXVolume(f32 volume);
    /// Holds every sound, and the music, where it is.
    void setMasterPaused(bool paused);
    /// For effects. Music always uses the sinc.
    void setResampler(Resampler resampler);

    /// Call it once a frame. It starts sounds whose assets have loaded, moves loops and music to
    /// those that were reloaded, releases those of sounds that are over, gives voices to emitters
    /// and looks for a missing device. The mixer keeps its own time, so `dt` does not move sounds
    /// on.
    void update(f64 dt);

    bool isInitialized() const;
    /// Of the mix; 0 before init().
    u32 sampleRate() const;
    f32 masterVolume() const;
    f32 musicVolume() const;
    f32 sfxVolume() const;
    bool masterPaused() const;
    Resampler resampler() const;
    Vec2 listenerPosition() const;
    Vec2 listenerForward() const;

    struct Stats {
        u32 activeSFX = 0;   ///< Playing.
        u32 sfxPoolUsed = 0; ///< Playing or paused.
        u32 sfxPoolTotal = 0;
        bool musicPlaying = false;
        f32 musicVolume = 0.0f;
        /// The output's recent peak, linear. It falls by 58 dB a second, as a meter's needle.
        f32 peakLevel = 0.0f;
        f32 peakLeft = 0.0f;
        f32 peakRight = 0.0f;
        f32 limiterGain = 1.0f; ///< Below 1 while the mix is being turned down.
        f32 mixerLoad = 0.0f;   ///< Time spent mixing, as a share of the time mixed.
        u32 underruns = 0;      ///< How often music has had to wait for the disk.
        u32 voicesStolen = 0;
        u32 emitters = 0;
        u64 framesMixed = 0;
        bool hasDevice = false; ///< Whether the mix is reaching a device now.
    };
    Stats stats() const;

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace Caffeine::Audio
