#include "audio/Mixer.hpp"

#include <caffeine/debug/Profiler.hpp>

#include <chrono>
#include <cmath>

namespace Caffeine::Audio {
namespace {

/// Ramps last 10 ms: too short to hear as a fade, and long enough not to thump under a bass note.
constexpr u32 kRampsPerSecond = 100;
/// The time in which a meter forgets all but 1/e of a reading.
constexpr f32 kMeterSeconds = 0.15f;
/// A falling meter drops to zero from here, before it reaches the slow denormal numbers.
constexpr f32 kMeterFloor = 1e-6f;

} // namespace

Mixer::Mixer(u32 sampleRate, u32 voiceCount, u32 deckCount)
    : m_sampleRate(sampleRate), m_voices(voiceCount), m_effectsBus(sampleRate / kRampsPerSecond),
      m_musicBus(rampFrames()), m_music(deckCount, rampFrames()), m_limiter(sampleRate),
      m_discarded(2 * kBlockFrames), m_restingFrames(sampleRate) {
    selectKernels();
}

void Mixer::render(f32* stereo, u32 frames) {
    if (frames == 0) return;
    CF_PROFILE_SCOPE(kProfileScope);
    const auto start = std::chrono::steady_clock::now();
    // At rest the limiter holds only silence. Skipping it starts a new sound on the first frame.
    if (isAtRest()) mixBlock(m_discarded.data(), m_limiter.delayFrames());
    for (u64 done = 0; done < frames; done += kBlockFrames) {
        mixBlock(stereo + 2 * done, static_cast<u32>(std::min<u64>(kBlockFrames, frames - done)));
    }
    measure(stereo, frames,
            std::chrono::duration<f32>(std::chrono::steady_clock::now() - start).count());
}

void Mixer::mixBlock(f32* stereo, u32 frames) {
    m_mailbox.receive([this](const MasterCommand& command) { m_master = command; });
    m_reader.setResampler(m_master.resampler);
    const auto setVolume = [this](Bus& bus, f32 gain) {
        if (isAtRest()) bus.volume().jumpTo({gain, gain});
        bus.volume().slideTo({gain, gain}, rampFrames());
    };
    setVolume(m_effectsBus, m_master.effectsGain);
    setVolume(m_musicBus, m_master.musicGain);

    bool isActive = m_music.mix(m_musicBus, frames, m_master.isPaused);
    for (Voice& voice : m_voices) {
        isActive |= voice.mix(m_reader, m_effectsBus, frames, m_master.isPaused);
    }
    m_restingFrames = isActive ? 0 : m_restingFrames + frames;

    m_sum.clear(0, frames);
    m_effectsBus.drainInto(m_sum.planes(), frames);
    m_musicBus.drainInto(m_sum.planes(), frames);
    m_limiter.process(m_sum.planes(), frames, stereo);
}

void Mixer::measure(const f32* stereo, u32 frames, f32 secondsTaken) {
    constexpr auto kRelaxed = std::memory_order_relaxed;
    const f32 seconds = static_cast<f32>(frames) / static_cast<f32>(m_sampleRate);
    const f32 kept = std::exp(-seconds / kMeterSeconds);
    f32 left = m_meters.peakLeft.load(kRelaxed) * kept;
    f32 right = m_meters.peakRight.load(kRelaxed) * kept;
    for (usize i = 0; i < frames; ++i) {
        left = std::max(left, std::abs(stereo[2 * i]));
        right = std::max(right, std::abs(stereo[2 * i + 1]));
    }
    m_meters.peakLeft.store(left < kMeterFloor ? 0.0f : left, kRelaxed);
    m_meters.peakRight.store(right < kMeterFloor ? 0.0f : right, kRelaxed);
    m_meters.limiterGain.store(m_limiter.gain(), kRelaxed);
    m_meters.load.store(std::lerp(secondsTaken / seconds, m_meters.load.load(kRelaxed), kept),
                        kRelaxed);
    m_meters.frames.fetch_add(frames, kRelaxed);
}

} // namespace Caffeine::Audio
