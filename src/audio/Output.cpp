#include "audio/Output.hpp"

#include <caffeine/debug/LogSystem.hpp>

namespace Caffeine::Audio {
namespace {

constexpr std::chrono::milliseconds kClockTick{10};
/// A device that has not called for this long is taken to have stopped. Longer than any buffer.
constexpr std::chrono::milliseconds kDevicePatience{1000};
constexpr std::chrono::milliseconds kDeviceCheckInterval{1000};

} // namespace

Output::Output(Mixer& mixer, Result<std::unique_ptr<Platform::AudioDevice>> device)
    : m_mixer(mixer), m_nextCheck(Clock::now() + kDeviceCheckInterval) {
    if (const Status connected = connect(std::move(device)); !connected) {
        CF_WARN("Audio", "no audio device, so the game is silent: %s",
                connected.error().message.c_str());
    }
    m_clock = std::thread([this] { runClock(); });
}

Output::~Output() {
    m_device.reset();
    {
        const std::lock_guard lock(m_mutex);
        m_isStopping = true;
    }
    m_wake.notify_one();
    m_clock.join();
}

Status Output::connect(Result<std::unique_ptr<Platform::AudioDevice>> device) {
    CF_TRY(device);
    CF_TRY((*device)->start(m_mixer.sampleRate(), [this](f32* stereo, u32 frames) {
        m_deviceDeadline.store(Clock::now() + kDevicePatience, std::memory_order_relaxed);
        render(stereo, frames);
    }));
    m_deviceDeadline.store(Clock::now() + kDevicePatience, std::memory_order_relaxed);
    m_device = std::move(*device);
    m_hasHadDevice = true;
    return {};
}

void Output::update() {
    if (!m_hasHadDevice || Clock::now() < m_nextCheck) return;
    if (m_device && (m_isStalled.load(std::memory_order_relaxed) || m_device->isLost())) {
        CF_WARN("Audio", "the audio device is gone, so the game is silent until there is another");
        m_device.reset();
        m_deviceDeadline.store({}, std::memory_order_relaxed);
    }
    if (!m_device && connect(Platform::AudioDevice::open())) {
        CF_INFO("Audio", "there is an audio device again");
    }
    m_nextCheck = Clock::now() + kDeviceCheckInterval;
}

void Output::render(f32* stereo, u32 frames) {
    if (m_isRendering.test_and_set(std::memory_order_acquire)) {
        std::fill_n(stereo, 2 * usize{frames}, 0.0f);
        return;
    }
    {
#if CF_PROFILER_MACROS
        const Debug::ProfileTrack::Use use(m_track);
#endif
        m_mixer.render(stereo, frames);
    }
    m_isRendering.clear(std::memory_order_release);
}

void Output::runClock() {
    const auto tickFrames =
        static_cast<u32>(m_mixer.sampleRate() * kClockTick / std::chrono::seconds(1));
    const std::chrono::nanoseconds tick =
        std::chrono::nanoseconds(std::chrono::seconds(tickFrames)) / m_mixer.sampleRate();
    std::vector<f32> discarded(2 * usize{tickFrames});
    std::unique_lock lock(m_mutex);
    for (Clock::time_point due = Clock::now() + tick;
         !m_wake.wait_until(lock, due, [this] { return m_isStopping; });) {
        lock.unlock();
        const Clock::time_point now = Clock::now();
        const bool isStalled = now > m_deviceDeadline.load(std::memory_order_relaxed);
        m_isStalled.store(isStalled, std::memory_order_relaxed);
        if (isStalled) render(discarded.data(), tickFrames);
        // Late ticks are made up for, but not the hours of a machine that slept.
        due = isStalled ? std::max(due, now - kDevicePatience) + tick : now + 10 * tick;
        lock.lock();
    }
}

} // namespace Caffeine::Audio
