#pragma once

#include "audio/Bus.hpp"

#include <atomic>

namespace Caffeine::Audio {

/// Music at the output's rate, on its way from the streaming thread to the mixer. Neither waits.
class MusicRing {
public:
    /// Two thirds of a second at 48 kHz: how long the disk may stall without being heard.
    static constexpr u32 kCapacity = 32768;
    /// What must be buffered before playing starts or starts again. More than a block and a ramp
    /// at any rate.
    static constexpr u32 kReadyFrames = 8192;

    u32 buffered() const {
        return static_cast<u32>(m_written.load(std::memory_order_acquire) - played());
    }
    u64 played() const { return m_played.load(std::memory_order_acquire); }
    /// Whether nothing more will be written. Ask this before buffered().
    bool isClosed() const { return m_isClosed.load(std::memory_order_acquire); }
    bool isReady() const { return isClosed() || buffered() >= kReadyFrames; }
    bool isSpent() const { return isClosed() && buffered() == 0; }

    /// For the writer. There must be room.
    void write(Planes source, u32 frames) {
        const u64 written = m_written.load(std::memory_order_relaxed);
        forEachRun(written, frames, [&](Planes run, u32 done, u32 count) {
            std::copy_n(source.left + done, count, run.left);
            std::copy_n(source.right + done, count, run.right);
        });
        m_written.store(written + frames, std::memory_order_release);
    }
    void close() { m_isClosed.store(true, std::memory_order_release); }

    /// For the reader: copies out the oldest `frames`, which must be there, and leaves them.
    void peek(u32 frames, Planes out) {
        forEachRun(played(), frames, [&](Planes run, u32 done, u32 count) {
            std::copy_n(run.left, count, out.left + done);
            std::copy_n(run.right, count, out.right + done);
        });
    }
    void consume(u32 frames) { m_played.store(played() + frames, std::memory_order_release); }

    /// Listeners are counted by hand, so that the last to leave frees nothing: the streaming thread
    /// does that. A ring starts with one.
    void addListener() { m_listeners.fetch_add(1, std::memory_order_relaxed); }
    void removeListener() { m_listeners.fetch_sub(1, std::memory_order_acq_rel); }
    bool hasListeners() const { return m_listeners.load(std::memory_order_acquire) > 0; }

private:
    template <typename Visit>
    void forEachRun(u64 first, u32 frames, Visit visit) {
        const auto start = static_cast<u32>(first % kCapacity);
        const u32 beforeWrap = std::min(frames, kCapacity - start);
        visit(m_frames.planes() + start, 0, beforeWrap);
        visit(m_frames.planes(), beforeWrap, frames - beforeWrap);
    }

    StereoBuffer m_frames{kCapacity};
    std::atomic<u64> m_written{0};
    std::atomic<u64> m_played{0};
    std::atomic<bool> m_isClosed{false};
    std::atomic<u32> m_listeners{1};
};

} // namespace Caffeine::Audio
