// Mixing against OpenAL Soft's loopback device, and the cost of a frame with many emitters.

#include <caffeine/assets/AssetManager.hpp>
#include <caffeine/audio/AudioSystem.hpp>

#include "SideBySide.hpp"
#include "support/CookedAssets.hpp"
#include "support/TempDir.hpp"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

#include <random>

namespace Caffeine::Audio {
namespace {

constexpr u32 kVoices = 256;
constexpr u32 kClips = 16;
constexpr u32 kClipRate = 44100;
constexpr u32 kOutputRate = 48000;
constexpr u32 kFrames = 512;
/// Quiet enough that neither mixer's limiter has to turn the sum down.
constexpr f32 kVolume = 0.02f;

/// From an octave down to an octave up, evenly in semitones.
f32 pitchOf(u32 voice) {
    return std::exp2(2.0f * static_cast<f32>(voice * 97 % kVoices) / kVoices - 1.0f);
}

f32 panOf(u32 voice) {
    return 2.0f * static_cast<f32>(voice) / kVoices - 1.0f;
}

/// One second of mono noise each.
const std::vector<std::vector<i16>>& clips() {
    static const auto all = [] {
        std::minstd_rand random;
        std::vector made(kClips, std::vector<i16>(kClipRate));
        for (auto& clip : made) {
            std::generate(clip.begin(), clip.end(), [&] { return static_cast<i16>(random()); });
        }
        return made;
    }();
    return all;
}

Bytes pcmOf(u32 clip) {
    return {reinterpret_cast<const u8*>(clips()[clip].data()), kClipRate * sizeof(i16)};
}

class OurMixer {
public:
    explicit OurMixer(Resampler resampler) {
        m_audio.initOffline(kOutputRate, kVoices);
        m_audio.setResampler(resampler);
        for (u32 voice = 0; voice < kVoices; ++voice) {
            const Bytes pcm = pcmOf(voice % kClips);
            m_audio.playSFX(m_audio.registerClip(pcm.data(), pcm.size(), kClipRate, 1, 16),
                            {kVolume, panOf(voice), pitchOf(voice), true});
        }
    }
    void render(f32* stereo) { m_audio.render(stereo, kFrames); }

private:
    AudioSystem m_audio;
};

class OpenAlMixer {
public:
    explicit OpenAlMixer(std::string_view resamplerName) {
        const ALCint format[] = {ALC_FORMAT_CHANNELS_SOFT,
                                 ALC_STEREO_SOFT,
                                 ALC_FORMAT_TYPE_SOFT,
                                 ALC_FLOAT_SOFT,
                                 ALC_FREQUENCY,
                                 kOutputRate,
                                 ALC_MONO_SOURCES,
                                 kVoices,
                                 ALC_HRTF_SOFT,
                                 ALC_FALSE,
                                 0};
        m_context = alcCreateContext(m_device, format);
        alcMakeContextCurrent(m_context);
        ALint resampler = 0;
        while (resampler < alGetInteger(AL_NUM_RESAMPLERS_SOFT) &&
               alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, resampler) != resamplerName) {
            ++resampler;
        }
        alGenBuffers(kClips, m_buffers);
        for (u32 clip = 0; clip < kClips; ++clip) {
            alBufferData(m_buffers[clip], AL_FORMAT_MONO16, pcmOf(clip).data(),
                         static_cast<ALsizei>(pcmOf(clip).size()), kClipRate);
        }
        alGenSources(kVoices, m_sources);
        for (u32 voice = 0; voice < kVoices; ++voice) {
            const ALuint source = m_sources[voice];
            const f32 pan = panOf(voice);
            alSourcei(source, AL_BUFFER, static_cast<ALint>(m_buffers[voice % kClips]));
            alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, resampler);
            alSourcei(source, AL_LOOPING, AL_TRUE);
            alSourcef(source, AL_GAIN, kVolume);
            alSourcef(source, AL_PITCH, pitchOf(voice));
            alSource3f(source, AL_POSITION, pan, 0.0f, -std::sqrt(1.0f - pan * pan));
        }
        alSourcePlayv(kVoices, m_sources);
        if (alGetError() != AL_NO_ERROR) throw std::runtime_error("OpenAL refused the scene");
    }
    OpenAlMixer(const OpenAlMixer&) = delete;
    OpenAlMixer& operator=(const OpenAlMixer&) = delete;
    ~OpenAlMixer() {
        alDeleteSources(kVoices, m_sources);
        alDeleteBuffers(kClips, m_buffers);
        alcMakeContextCurrent(nullptr);
        alcDestroyContext(m_context);
        alcCloseDevice(m_device);
    }
    void render(f32* stereo) { alcRenderSamplesSOFT(m_device, stereo, kFrames); }

private:
    ALCdevice* m_device = alcLoopbackOpenDeviceSOFT(nullptr);
    ALCcontext* m_context = nullptr;
    ALuint m_buffers[kClips] = {};
    ALuint m_sources[kVoices] = {};
};

/// Reports nanoseconds for one block of all the voices.
void mix256Voices(benchmark::State& state, Resampler resampler, const char* peerResampler,
                  f64 goal) {
    OurMixer ours(resampler);
    OpenAlMixer peer(peerResampler);
    std::vector<f32> ourMix(2 * kFrames), peerMix(2 * kFrames);
    Benchmarks::compareSideBySide(
        state, goal, 1, [&] { ours.render(ourMix.data()); }, [&] { peer.render(peerMix.data()); });
    if (ourMix.back() == 0.0f || peerMix.back() == 0.0f) state.SkipWithError("a mixer is silent");
}
BENCHMARK_CAPTURE(mix256Voices, cubic_vs_cubic, Resampler::Cubic, "Cubic", 0.5);
BENCHMARK_CAPTURE(mix256Voices, sinc_vs_bsinc12, Resampler::Sinc, "11th order Sinc", 1.0);

/// A game's whole share of a frame: it moves every emitter and the listener, then calls update().
void update256Emitters(benchmark::State& state) {
    const Testing::TempDir folder;
    const Assets::AudioMetadata sound{kClipRate, 1, 16, kClipRate, 0, 0, 0};
    folder.write("hum.caf",
                 Testing::cafFile(Assets::AssetType::Audio, sound, Buffer::copyOf(pcmOf(0))));
    Assets::AssetManager assets(nullptr, folder.path().c_str());

    AudioSystem audio;
    audio.initOffline(kOutputRate, static_cast<u32>(state.range(0)));
    audio.setAssetManager(&assets);
    for (u32 entity = 0; entity < kVoices; ++entity) {
        audio.attachEmitter(entity, {.clipPath = "hum.caf", .loop = true});
    }
    std::vector<f32> stereo(2 * kFrames);
    std::vector<f64> times;
    for ([[maybe_unused]] auto iteration : state) {
        const f32 seconds = static_cast<f32>(times.size()) / 60.0f;
        const ScopeTimer timer;
        for (u32 entity = 0; entity < kVoices; ++entity) {
            audio.setEmitterPosition(entity, {400.0f * panOf(entity), 100.0f * std::sin(seconds)});
        }
        audio.setListenerPosition({300.0f * std::cos(seconds), 0.0f});
        audio.update(1.0 / 60.0);
        times.push_back(timer.elapsedSeconds());
        state.SetIterationTime(times.back());
        audio.render(stereo.data(), kFrames);
    }
    std::sort(times.begin(), times.end());
    state.counters["playing"] = audio.stats().activeSFX;
    state.counters["median_us"] = 1e6 * times[times.size() / 2];
    state.counters["p99_us"] = 1e6 * times[times.size() * 99 / 100];
    state.counters["goal_us"] = 500;
}
BENCHMARK(update256Emitters)
    ->ArgName("voices")
    ->Arg(32)
    ->Arg(256)
    ->Iterations(2000)
    ->UseManualTime()
    ->Unit(benchmark::kMicrosecond);

} // namespace
} // namespace Caffeine::Audio

BENCHMARK_MAIN();
