#pragma once

#include <caffeine/core/Result.hpp>
#include <caffeine/core/Types.hpp>

#include <functional>
#include <memory>

namespace Caffeine::Platform {

/// The system's default output, which it follows when that changes. It takes stereo floats and
/// converts them to what the hardware wants. Open, start and destroy it on the main thread.
class AudioDevice {
public:
    /// Fills `frames` interleaved frames. Called on the device's thread, with any count.
    using Render = std::function<void(f32* stereo, u32 frames)>;

    /// Fails, with the reason, where there is no device or the build has no SDL3.
    static Result<std::unique_ptr<AudioDevice>> open();
    /// Waits for a call to the Render function that is under way.
    virtual ~AudioDevice() = default;

    /// The rate that needs no conversion.
    virtual u32 sampleRate() const = 0;
    /// Call it once.
    virtual Status start(u32 sampleRate, Render render) = 0;
    /// Whether the output has gone with none to take its place, in which case open another. Render
    /// may still be called, to no effect.
    virtual bool isLost() = 0;
};

} // namespace Caffeine::Platform
