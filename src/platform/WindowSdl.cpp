#include <caffeine/platform/Window.hpp>

#include <caffeine/debug/Profiler.hpp>

#include "platform/Gpu.hpp"

#include <SDL3/SDL.h>

namespace Caffeine::Platform {
namespace {

static_assert(kKeyCount == SDL_SCANCODE_COUNT &&
              static_cast<int>(Key::Space) == SDL_SCANCODE_SPACE &&
              static_cast<int>(Key::Up) == SDL_SCANCODE_UP &&
              static_cast<int>(Key::RightSuper) == SDL_SCANCODE_RGUI);

/// `density` is pixels for each of the units in which SDL gives mouse positions.
std::optional<InputEvent> translate(const SDL_Event& event, f32 density) {
    switch (event.type) {
    case SDL_EVENT_QUIT: return CloseRequested{};
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
        if (event.key.repeat) break;
        return KeyChanged{static_cast<Key>(event.key.scancode), event.key.down};
    case SDL_EVENT_TEXT_INPUT: return TextTyped{event.text.text};
    case SDL_EVENT_MOUSE_MOTION: return MouseMoved{Vec2{event.motion.x, event.motion.y} * density};
    case SDL_EVENT_MOUSE_WHEEL: return WheelTurned{{event.wheel.x, event.wheel.y}};
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        if (event.button.button > SDL_BUTTON_RIGHT) break;
        return MouseButtonChanged{event.button.button == SDL_BUTTON_LEFT    ? MouseButton::Left
                                  : event.button.button == SDL_BUTTON_RIGHT ? MouseButton::Right
                                                                            : MouseButton::Middle,
                                  event.button.down};
    default: break;
    }
    return std::nullopt;
}

class SdlWindow final : public Window {
public:
    /// Takes a window that `gpu` has claimed.
    SdlWindow(SharedGpu gpu, SDL_Window* window)
        : m_gpu(std::move(gpu)), m_device(makeDevice(m_gpu)), m_window(window) {
        SDL_StartTextInput(m_window);
    }
    ~SdlWindow() override {
        SDL_ReleaseWindowFromGPUDevice(m_gpu->device, m_window);
        SDL_DestroyWindow(m_window);
    }

    RHI::Device& device() override { return *m_device; }

    Vec2 size() const override {
        int width = 1;
        int height = 1;
        SDL_GetWindowSizeInPixels(m_window, &width, &height);
        return {static_cast<f32>(width), static_cast<f32>(height)};
    }

    f32 contentScale() const override {
        const f32 scale = SDL_GetWindowDisplayScale(m_window);
        return scale > 0.0f ? scale : 1.0f;
    }

    std::vector<InputEvent> pollEvents(f32 waitSeconds) override {
        if (waitSeconds > 0.0f) {
            SDL_WaitEventTimeout(nullptr, static_cast<i32>(std::min(waitSeconds, 1e6f) * 1000.0f));
        }
        std::vector<InputEvent> events;
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (auto input = translate(event, SDL_GetWindowPixelDensity(m_window))) {
                events.push_back(std::move(*input));
            }
        }
        return events;
    }

    bool isDown(Key key) const override {
        const auto index = static_cast<usize>(key);
        return index < kKeyCount && SDL_GetKeyboardState(nullptr)[index];
    }

    std::string clipboard() const override {
        const std::unique_ptr<char, void (*)(void*)> text(SDL_GetClipboardText(), SDL_free);
        return text.get();
    }

    void setClipboard(const std::string& text) override { SDL_SetClipboardText(text.c_str()); }

    Status present(const RHI::Texture& target) override {
        const Debug::EngineScope scope("Present");
        SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(m_gpu->device);
        if (!commands) return videoError("present");
        SDL_GPUBlitInfo blit{
            .source = {.texture = static_cast<const GpuTexture&>(target).color.get(),
                       .w = target.width,
                       .h = target.height},
            .load_op = SDL_GPU_LOADOP_DONT_CARE,
            .filter = SDL_GPU_FILTER_LINEAR};
        if (!SDL_WaitAndAcquireGPUSwapchainTexture(commands, m_window, &blit.destination.texture,
                                                   &blit.destination.w, &blit.destination.h)) {
            const Error error = videoError("present");
            SDL_CancelGPUCommandBuffer(commands);
            return error;
        }
        // A minimised window has no image, and no refresh to wait for either.
        if (blit.destination.texture) {
            SDL_BlitGPUTexture(commands, &blit);
        } else {
            SDL_Delay(16);
        }
        return SDL_SubmitGPUCommandBuffer(commands) ? Status{} : videoError("present");
    }

private:
    SharedGpu m_gpu;
    std::unique_ptr<RHI::Device> m_device;
    SDL_Window* m_window;
};

} // namespace

Result<std::unique_ptr<Window>> openWindow(const WindowOptions& options) {
    auto gpu = GpuConnection::open(false);
    CF_TRY(gpu);
    SDL_Window* window = SDL_CreateWindow(options.title.c_str(), static_cast<int>(options.width),
                                          static_cast<int>(options.height),
                                          SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
    if (!window) return videoError("open a window");
    if (!SDL_ClaimWindowForGPUDevice((*gpu)->device, window)) {
        const Error error = videoError("draw to the window");
        SDL_DestroyWindow(window);
        return error;
    }
    return std::unique_ptr<Window>(std::make_unique<SdlWindow>(std::move(*gpu), window));
}

Result<std::unique_ptr<RHI::Device>> openOffscreenDevice() {
    auto gpu = GpuConnection::open(true);
    CF_TRY(gpu);
    return makeDevice(std::move(*gpu));
}

Status saveScreenshot([[maybe_unused]] RHI::Device& device,
                      [[maybe_unused]] const RHI::Texture& target,
                      const std::filesystem::path& path) {
#if SDL_VERSION_ATLEAST(3, 4, 0)
    auto pixels = device.readPixels(target);
    CF_TRY(pixels);
    const auto width = static_cast<int>(target.width);
    const std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> surface(
        SDL_CreateSurfaceFrom(width, static_cast<int>(target.height), SDL_PIXELFORMAT_RGBA32,
                              pixels->data(), width * 4),
        SDL_DestroySurface);
    if (surface && SDL_SavePNG(surface.get(), path.c_str())) return {};
    return videoError("write").about(path.string());
#else
    return Error{"writing a PNG needs SDL 3.4"}.about(path.string());
#endif
}

} // namespace Caffeine::Platform
