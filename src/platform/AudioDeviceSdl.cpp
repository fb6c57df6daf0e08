#include <caffeine/platform/AudioDevice.hpp>

#include <SDL3/SDL.h>

#include <algorithm>
#include <array>

namespace Caffeine::Platform {
namespace {

class SdlAudioDevice final : public AudioDevice {
public:
    ~SdlAudioDevice() override {
        SDL_DestroyAudioStream(m_stream);
        if (m_hasSubsystem) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }

    Status connect() {
        // SDL would turn Ctrl-C into an event, which a game with no window never reads.
        SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_DEFAULT);
        m_hasSubsystem = SDL_InitSubSystem(SDL_INIT_AUDIO);
        if (!m_hasSubsystem) return Error{SDL_GetError()};

        // Without a format of its own, SDL opens the device at 44.1 kHz whatever that prefers.
        SDL_AudioSpec preferred{};
        if (!SDL_GetAudioDeviceFormat(SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &preferred, nullptr)) {
            return Error{SDL_GetError()};
        }
        m_sampleRate = static_cast<u32>(preferred.freq);
        const SDL_AudioSpec format = formatAt(m_sampleRate);
        m_stream =
            SDL_OpenAudioDeviceStream(SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &format, feed, this);
        return m_stream ? Status{} : Error{SDL_GetError()};
    }

    u32 sampleRate() const override { return m_sampleRate; }

    Status start(u32 sampleRate, Render render) override {
        m_render = std::move(render);
        const SDL_AudioSpec format = formatAt(sampleRate);
        const bool hasStarted = SDL_SetAudioStreamFormat(m_stream, &format, nullptr) &&
                                SDL_ResumeAudioStreamDevice(m_stream);
        return hasStarted ? Status{} : Error{SDL_GetError()};
    }

    bool isLost() const override {
        int count = 0;
        SDL_free(SDL_GetAudioPlaybackDevices(&count));
        return count == 0;
    }

private:
    static constexpr int kFrameBytes = 2 * sizeof(f32);
    static constexpr int kChunkFrames = 2048;

    static SDL_AudioSpec formatAt(u32 sampleRate) {
        return {SDL_AUDIO_F32, 2, static_cast<int>(sampleRate)};
    }

    static void SDLCALL feed(void* context, SDL_AudioStream* stream, int bytesWanted, int) {
        auto& device = *static_cast<SdlAudioDevice*>(context);
        for (int left = (bytesWanted + kFrameBytes - 1) / kFrameBytes; left > 0;
             left -= kChunkFrames) {
            const int frames = std::min(left, kChunkFrames);
            device.m_render(device.m_chunk.data(), static_cast<u32>(frames));
            SDL_PutAudioStreamData(stream, device.m_chunk.data(), frames * kFrameBytes);
        }
    }

    bool m_hasSubsystem = false;
    SDL_AudioStream* m_stream = nullptr;
    u32 m_sampleRate = 0;
    Render m_render;
    std::array<f32, 2 * kChunkFrames> m_chunk{};
};

} // namespace

Result<std::unique_ptr<AudioDevice>> AudioDevice::open() {
    auto device = std::make_unique<SdlAudioDevice>();
    CF_TRY(device->connect());
    return std::unique_ptr<AudioDevice>(std::move(device));
}

} // namespace Caffeine::Platform
