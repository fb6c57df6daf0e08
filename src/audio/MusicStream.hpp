#pragma once

#include "audio/Loop.hpp"
#include "audio/MusicRing.hpp"
#include "audio/SincBank.hpp"
#include "audio/TrackDecoder.hpp"

namespace Caffeine::Audio {

/// One run through a track from one starting frame: it decodes, loops and resamples into a ring.
/// Only the streaming thread calls fill(); any may call the rest.
class MusicStream {
public:
    struct Track {
        std::shared_ptr<const Assets::AudioStream> asset;
        std::string name; ///< For errors.
        bool loops = false;
    };

    MusicStream(Track track, u32 startFrame, u32 outputRate);

    const Track& track() const { return m_track; }
    MusicRing& ring() { return m_ring; }
    /// How far into the track the mixer has come.
    f64 seconds() const;
    bool hasFailed() const { return m_hasFailed; }

    /// Adds one batch to the ring, and returns false if it was full or closed. A failure is logged
    /// and closes the ring.
    bool fill();

private:
    Status fillWindow(u32 frames);
    Status produceBatch();
    u32 frameAfter(u64 frames) const;

    const Track m_track;
    const Assets::AudioMetadata& m_sound;
    const Loop m_loop;
    const u32 m_startFrame;
    const u64 m_step;
    const SincFilter& m_filter;
    MusicRing m_ring;
    std::atomic<bool> m_hasFailed{false};

    std::unique_ptr<TrackDecoder> m_decoder;
    /// Source frames, from half of the filter before the next output frame.
    StereoBuffer m_window;
    u32 m_windowFrames;
    StereoBuffer m_batch;
    /// Both count source frames from m_startFrame, with the repeats of a loop laid end to end.
    u64 m_decoded = 0;
    u64 m_resampled = 0;
    u64 m_fraction = 0;
};

} // namespace Caffeine::Audio
