#pragma once

#include "audio/Limiter.hpp"
#include "audio/MusicMixer.hpp"
#include "audio/Voice.hpp"

namespace Caffeine::Audio {

struct MasterCommand {
    f32 effectsGain = 1.0f;
    f32 musicGain = 1.0f;
    bool isPaused = false;
    Resampler resampler = Resampler::Cubic;
};

/// Written by the audio thread, read by any.
struct Meters {
    std::atomic<f32> peakLeft{0.0f};
    std::atomic<f32> peakRight{0.0f};
    std::atomic<f32> limiterGain{1.0f};
    std::atomic<f32> load{0.0f};
    std::atomic<u64> frames{0};
};

/// Voices and music in, limited stereo out. It knows no device, no file and no asset.
///
/// One thread at a time calls render(), which never locks, allocates or frees. One other thread
/// sends commands through the mailboxes.
class Mixer {
public:
    static constexpr const char* kProfileScope = "Audio mix";

    Mixer(u32 sampleRate, u32 voiceCount, u32 deckCount);

    u32 sampleRate() const { return m_sampleRate; }
    u32 rampFrames() const { return m_effectsBus.rampFrames(); }
    Mailbox<MasterCommand>& mailbox() { return m_mailbox; }
    std::span<Voice> voices() { return m_voices; }
    MusicMixer& music() { return m_music; }
    const Meters& meters() const { return m_meters; }

    /// Overwrites `frames` interleaved frames.
    void render(f32* stereo, u32 frames);

private:
    /// Whether nothing is sounding, fading out or waiting in the limiter.
    bool isAtRest() const { return m_restingFrames >= rampFrames() + m_limiter.delayFrames(); }
    void mixBlock(f32* stereo, u32 frames);
    void measure(const f32* stereo, u32 frames, f32 secondsTaken);

    u32 m_sampleRate;
    Mailbox<MasterCommand> m_mailbox;
    MasterCommand m_master;
    std::vector<Voice> m_voices;
    ClipReader m_reader;
    Bus m_effectsBus;
    Bus m_musicBus;
    MusicMixer m_music;
    StereoBuffer m_sum{kBlockFrames};
    Limiter m_limiter;
    std::vector<f32> m_discarded;
    u64 m_restingFrames;
    Meters m_meters;
};

} // namespace Caffeine::Audio
