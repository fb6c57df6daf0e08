#pragma once

#include <caffeine/assets/AssetHandle.hpp>
#include <caffeine/audio/AudioClip.hpp>
#include <caffeine/core/Math.hpp>

#include <optional>

namespace Caffeine::Audio {

class SourcePool;
class Voice;

using ClipHandle = Assets::AssetHandle<Assets::AudioClip>;

inline constexpr f32 kMinPitch = 1.0f / 16.0f;
inline constexpr f32 kMaxPitch = 16.0f;

/// Names one playing of one sound. Unlike a pointer to its source, it never comes to mean another.
struct VoiceHandle {
    u32 index = 0;
    u32 generation = 0; ///< 0 names nothing.

    friend bool operator==(VoiceHandle, VoiceHandle) = default;
};

/// How an effect starts. All of it holds from the first sample.
struct PlayOptions {
    f32 volume = 1.0f;
    f32 pan = 0.0f;
    f32 pitch = 1.0f;
    bool loop = false;
    /// A sound never takes the voice of one with a higher priority.
    i32 priority = 0;
    f32 startSeconds = 0.0f;
    /// Makes the sound spatial: its pan, and a factor of its volume, then follow from this.
    std::optional<Vec2> position;
    f32 maxDistance = 500.0f;
};

/// One voice of an AudioSystem's pool, which owns it until shutdown(). Once its sound is over, or
/// is the least important in a full pool, it may be given to another: to control a sound in later
/// frames, keep its handle().
///
/// For the thread that calls the AudioSystem. No method allocates or waits for the mixer. Changes
/// are heard from the mixer's next block, through a 10 ms ramp. Values are clamped to their ranges,
/// and a NaN is ignored.
class AudioSource {
public:
    AudioSource() = default;
    AudioSource(const AudioSource&) = delete;
    AudioSource& operator=(const AudioSource&) = delete;

    /// Resumes a paused sound, or plays a stopped one again if its clip is still in memory or
    /// loading.
    void play();
    void pause();
    /// Frees the source.
    void stop();
    /// Goes to the nearest frame. On a stopped source, it says where play() will start.
    void seek(f32 seconds);

    /// Linear, from 0 to 1.
    void setVolume(f32 v);
    /// From -1, left, to 1. A spatial sound's pan follows its position instead.
    void setPan(f32 pan);
    /// A factor of speed, from kMinPitch to kMaxPitch.
    void setPitch(f32 pitch);
    /// Repeats between the clip's loop points, or all of it if it has none.
    void setLoop(bool loop);
    void setPriority(i32 priority) { m_priority = priority; }

    /// Also while its clip is loading, and while the master is paused.
    bool isPlaying() const { return state() == State::Playing; }
    bool isPaused() const { return state() == State::Paused; }
    bool isFree() const { return state() == State::Free; }
    /// Seconds into the clip, as far as it has been mixed.
    f32 currentTime() const;
    f32 duration() const { return m_clip.duration; }
    /// With the attenuation by distance, for a spatial sound.
    f32 volume() const { return m_volume * m_attenuation; }
    f32 pan() const { return m_pan; }
    f32 pitch() const { return m_pitch; }
    bool loop() const { return m_loops; }
    i32 priority() const { return m_priority; }
    VoiceHandle handle() const { return m_handle; }

private:
    friend class SourcePool;
    enum class State : u8 { Free, Playing, Paused };

    State state() const;
    f32 audibility() const { return m_state == State::Playing ? volume() : 0.0f; }
    u32 startFrame() const;
    void setClip(const AudioClip& clip, std::shared_ptr<const void> owner);
    void startAsset(ClipHandle asset, bool fadesIn);
    void followAsset();
    void startTake(bool fadesIn);
    void send();
    void hearFrom(Vec2 listener);
    void settle();
    void letGo();

    Voice* m_voice = nullptr;
    u32 m_outputRate = 0;
    VoiceHandle m_handle;
    State m_state = State::Free;
    u32 m_take = 0;
    bool m_fadesIn = false;
    f32 m_startSeconds = 0.0f;

    /// Has no data while the asset is loading.
    AudioClip m_clip;
    ClipHandle m_asset;
    /// Keeps the clip's bytes alive while it plays. Null for bytes that the game keeps alive.
    std::shared_ptr<const void> m_owner;
    /// What those two were, for play() after the end.
    ClipHandle::Weak m_lastAsset;
    std::optional<std::weak_ptr<const void>> m_lastOwner;

    f32 m_volume = 1.0f;
    f32 m_attenuation = 1.0f;
    f32 m_pan = 0.0f;
    f32 m_pitch = 1.0f;
    bool m_loops = false;
    i32 m_priority = 0;
    std::optional<Vec2> m_position;
    f32 m_maxDistance = 0.0f;
};

} // namespace Caffeine::Audio
