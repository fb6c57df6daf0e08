#pragma once

#include "audio/Kernels.hpp"

#include <algorithm>

namespace Caffeine::Audio {

/// The most frames that are mixed in one pass.
inline constexpr u32 kBlockFrames = 512;

/// Owns two planes of floats, zero at first, with slack for the kernels.
class StereoBuffer {
public:
    explicit StereoBuffer(usize frames)
        : m_stride(alignUp(frames, 16) + kKernelSlack),
          m_storage(Buffer::zeroed(2 * m_stride * sizeof(f32))) {}

    /// For one channel, both planes are the left one.
    Planes planes(u32 channels = 2) {
        auto* left = reinterpret_cast<f32*>(m_storage.data());
        return {left, left + (channels - 1) * m_stride};
    }

    void clear(usize first, usize frames) {
        std::fill_n(planes().left + first, frames, 0.0f);
        std::fill_n(planes().right + first, frames, 0.0f);
    }

    /// Moves `frames` frames from `first` to the start.
    void moveToStart(usize first, usize frames) {
        std::memmove(planes().left, planes().left + first, frames * sizeof(f32));
        std::memmove(planes().right, planes().right + first, frames * sizeof(f32));
    }

private:
    usize m_stride;
    Buffer m_storage;
};

/// A pair of gains that moves to its target in a straight line.
class GainRamp {
public:
    void jumpTo(Gains target) {
        m_target = target;
        m_remaining = 0;
    }
    void slideTo(Gains target, u32 frames) {
        if (target == m_target) return;
        m_slope = (target - current()) * (1.0f / static_cast<f32>(frames));
        m_target = target;
        m_remaining = frames;
    }
    bool isSilent() const { return m_remaining == 0 && m_target == Gains{}; }

    /// Adds `source`, scaled, to `sum`, and moves on by `frames`.
    void add(Planes source, u32 frames, Planes sum) {
        const u32 sliding = std::min(frames, m_remaining);
        if (sliding > 0) addScaled(source, current(), m_slope, sliding, sum);
        m_remaining -= sliding;
        if (sliding < frames) {
            addScaled(source + sliding, m_target, {}, frames - sliding, sum + sliding);
        }
    }

private:
    Gains current() const { return m_target - m_slope * static_cast<f32>(m_remaining); }

    Gains m_target;
    Gains m_slope;
    u32 m_remaining = 0;
};

/// The sum of a group of sounds, with a volume of its own.
///
/// It reaches one ramp beyond the block being mixed. A sound that is cut off adds its whole
/// fade-out there at once, so that its voice and its samples are free straight away.
class Bus {
public:
    explicit Bus(u32 rampFrames) : m_rampFrames(rampFrames), m_sum(kBlockFrames + rampFrames) {}

    u32 rampFrames() const { return m_rampFrames; }
    Planes sum() { return m_sum.planes(); }
    GainRamp& volume() { return m_volume; }

    /// Adds the first `frames` frames to `out`, and moves on past them.
    void drainInto(Planes out, u32 frames) {
        m_volume.add(sum(), frames, out);
        m_sum.moveToStart(frames, m_rampFrames);
        m_sum.clear(m_rampFrames, frames);
    }

private:
    u32 m_rampFrames;
    StereoBuffer m_sum;
    GainRamp m_volume;
};

} // namespace Caffeine::Audio
