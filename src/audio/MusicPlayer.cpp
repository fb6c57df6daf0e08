#include "audio/MusicPlayer.hpp"

#include <caffeine/debug/LogSystem.hpp>

#include "audio/Parameters.hpp"

#include <utility>

namespace Caffeine::Audio {

bool MusicPlayer::play(Request request) {
    if (m_mixer.music().deckCount() == 0) {
        CF_ERROR("Audio", "%s: cannot play music with no music channel",
                 request.asset.name().c_str());
        return false;
    }
    const Assets::LoadStatus status = request.asset.status();
    if (status == Assets::LoadStatus::Unloaded || status == Assets::LoadStatus::Failed)
        return false;
    m_loading = std::move(request);
    startIfLoaded();
    return true;
}

void MusicPlayer::startIfLoaded() {
    if (!m_loading || m_loading->asset.status() == Assets::LoadStatus::Loading) return;
    Request request = *std::exchange(m_loading, std::nullopt);
    auto pinned = request.asset.pin();
    if (!pinned) return;
    if (request.endsPause) m_command.isPaused = false;
    const MusicOptions& options = request.options;
    ++m_command.track;
    if (!request.isCrossfade) ++m_command.cut;
    m_command.fadeFrames = fadeFrames(options.fadeInSeconds);
    m_command.rampsIn = options.startSeconds > 0.0;
    m_volume = volumeOr(options.volume, 0.0f);
    m_asset = std::move(request.asset);
    startStream({std::move(pinned), m_asset.name(), options.loop}, options.startSeconds);
}

void MusicPlayer::startStream(MusicStream::Track track, f64 seconds) {
    const Assets::AudioMetadata& sound = track.asset->metadata;
    const u32 frame = frameAt(seconds, sound.sampleRate, sound.sampleCount);
    m_command.gain = panned(m_volume, 0.0f, sound.channels).left;
    m_stream = m_streamer.add(
        std::make_unique<MusicStream>(std::move(track), frame, m_mixer.sampleRate()));
    ++m_command.take;
    send();
}

void MusicPlayer::stop(f32 fadeSeconds) {
    m_loading.reset();
    m_stream.reset();
    m_asset.reset();
    ++m_command.track;
    m_command.fadeFrames = fadeFrames(fadeSeconds);
    if (m_command.fadeFrames == 0) ++m_command.cut;
    ++m_command.take;
    send();
}

void MusicPlayer::setPaused(bool isPaused) {
    if (m_loading) m_loading->endsPause = false;
    m_command.isPaused = isPaused;
    send();
}

void MusicPlayer::seek(f64 seconds) {
    if (std::isnan(seconds)) return;
    if (m_loading) {
        m_loading->options.startSeconds = seconds;
    } else if (m_stream) {
        restartAt(seconds);
    }
}

/// Goes on with the newest version of the same track.
void MusicPlayer::restartAt(f64 seconds) {
    MusicStream::Track track = m_stream->track();
    track.asset = m_asset.pin();
    m_command.rampsIn = true;
    startStream(std::move(track), seconds);
}

void MusicPlayer::update() {
    startIfLoaded();
    // A track that failed is kept, as its file may have been caught in the middle of being saved.
    if (m_stream && m_stream->ring().isSpent() && !m_stream->hasFailed()) {
        m_stream.reset();
        m_asset.reset();
        send();
    }
    if (m_stream && m_asset.get() != m_stream->track().asset.get()) restartAt(m_stream->seconds());
    m_mixer.music().mailbox().releaseSuperseded();
}

bool MusicPlayer::isPlaying() const {
    if (m_loading) return m_loading->endsPause || !m_command.isPaused;
    return !m_command.isPaused && m_stream && !m_stream->ring().isSpent();
}

f64 MusicPlayer::seconds() const {
    if (m_loading) return std::fmax(m_loading->options.startSeconds, 0.0);
    return m_stream ? m_stream->seconds() : 0.0;
}

f64 MusicPlayer::duration() const {
    if (m_loading || !m_stream) return 0.0;
    const Assets::AudioMetadata& sound = m_stream->track().asset->metadata;
    return static_cast<f64>(sound.sampleCount) / sound.sampleRate;
}

void MusicPlayer::waitForData() {
    while (m_mixer.music().isShortOfData()) {
        m_streamer.hurry();
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

/// 0 stands for a cut, which the mixer ramps. No fade is shorter than that ramp.
u32 MusicPlayer::fadeFrames(f32 seconds) const {
    constexpr u32 kLongest = u32{1} << 31;
    const u32 frames = frameAt(seconds, m_mixer.sampleRate(), kLongest);
    return frames == 0 ? 0 : std::max(frames, m_mixer.rampFrames());
}

void MusicPlayer::send() {
    m_command.ring = m_stream ? &m_stream->ring() : nullptr;
    m_mixer.music().mailbox().send(m_command, m_stream);
}

} // namespace Caffeine::Audio
