#include "audio/MusicStream.hpp"

#include <caffeine/debug/LogSystem.hpp>
#include <caffeine/debug/Profiler.hpp>

namespace Caffeine::Audio {
namespace {

/// The most frames in a batch, of the source and of the output alike.
constexpr u32 kBatchFrames = 4096;

} // namespace

MusicStream::MusicStream(Track track, u32 startFrame, u32 outputRate)
    : m_track(std::move(track)), m_sound(m_track.asset->metadata),
      m_loop(Loop::within(m_sound.sampleCount, m_sound.loopStart, m_sound.loopEnd)),
      m_startFrame(startFrame), m_step(stepFor(m_sound.sampleRate, outputRate, 1.0f)),
      m_filter(SincBank::instance().filterFor(m_step)), m_window(kBatchFrames + m_filter.taps + 1),
      m_windowFrames(m_filter.taps / 2), m_batch(kBatchFrames) {
    if (m_sound.sampleCount == 0) m_ring.close();
}

/// The track's frame count where it has ended by then.
u32 MusicStream::frameAfter(u64 frames) const {
    const u64 frame = m_startFrame + frames;
    if (!m_track.loops || m_sound.sampleCount == 0) {
        return static_cast<u32>(std::min<u64>(frame, m_sound.sampleCount));
    }
    return m_loop.fold(frame, m_loop.jumpAfter(m_startFrame, m_sound.sampleCount));
}

f64 MusicStream::seconds() const {
    const f64 frames = static_cast<f64>(m_ring.played()) * static_cast<f64>(m_step) / kOneFrame;
    return static_cast<f64>(frameAfter(static_cast<u64>(frames))) / m_sound.sampleRate;
}

bool MusicStream::fill() {
    if (m_ring.isClosed() || m_ring.buffered() > MusicRing::kCapacity - kBatchFrames) return false;
    CF_PROFILE_SCOPE("Music decode");
    if (const Status status = produceBatch(); !status) {
        CF_ERROR("Audio", "%s", status.error().about(m_track.name).message.c_str());
        m_hasFailed = true;
        m_ring.close();
    }
    return true;
}

Status MusicStream::fillWindow(u32 frames) {
    if (!m_decoder) {
        auto opened = TrackDecoder::open(*m_track.asset);
        CF_TRY(opened);
        m_decoder = std::move(*opened);
    }
    while (m_windowFrames < frames) {
        const u32 frame = frameAfter(m_decoded);
        const u32 end =
            m_track.loops ? m_loop.jumpAfter(frame, m_sound.sampleCount) : m_sound.sampleCount;
        if (frame == end) {
            m_window.clear(m_windowFrames, frames - m_windowFrames);
            m_windowFrames = frames;
            break;
        }
        const Result<u32> count =
            m_decoder->decode(frame, std::min(frames - m_windowFrames, end - frame),
                              m_window.planes(m_sound.channels) + m_windowFrames);
        CF_TRY(count);
        m_windowFrames += *count;
        m_decoded += *count;
    }
    return {};
}

Status MusicStream::produceBatch() {
    u64 frames = std::min<u64>(kBatchFrames, kBatchFrames * kOneFrame / m_step);
    bool isLast = false;
    if (!m_track.loops) {
        const u64 left =
            (m_sound.sampleCount - m_startFrame - m_resampled) * kOneFrame - m_fraction;
        isLast = left <= frames * m_step;
        if (isLast) frames = (left + m_step - 1) / m_step;
    }
    const u64 end = m_fraction + frames * m_step;
    const auto advance = static_cast<u32>(end / kOneFrame);
    CF_TRY(fillWindow(advance + m_filter.taps + 1));

    const Planes source = m_window.planes(m_sound.channels) + m_filter.taps / 2;
    const Planes batch = m_batch.planes(m_sound.channels);
    const auto count = static_cast<u32>(frames);
    if (m_step != kOneFrame) {
        resampleSinc(m_filter, source.left, m_fraction, m_step, count, batch.left);
        if (m_sound.channels == 2) {
            resampleSinc(m_filter, source.right, m_fraction, m_step, count, batch.right);
        }
    }
    m_ring.write(m_step == kOneFrame ? source : batch, count);
    if (isLast) m_ring.close();

    m_windowFrames -= advance;
    m_window.moveToStart(advance, m_windowFrames);
    m_resampled += advance;
    m_fraction = end % kOneFrame;
    return {};
}

} // namespace Caffeine::Audio
