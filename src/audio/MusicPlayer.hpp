#pragma once

#include <caffeine/audio/AudioSystem.hpp>

#include "audio/Mixer.hpp"
#include "audio/Streamer.hpp"

namespace Caffeine::Audio {

/// The game's side of the music: which track is wanted, and the stream that carries it.
class MusicPlayer {
public:
    explicit MusicPlayer(Mixer& mixer) : m_mixer(mixer) {}
    /// The mixer must have stopped.
    ~MusicPlayer() { m_mixer.music().mailbox().releaseAll(); }

    struct Request {
        MusicHandle asset;
        MusicOptions options;
        /// Whether the old music fades out over options.fadeInSeconds, or stops at once.
        bool isCrossfade = false;
        /// False once the game has paused or resumed since it asked for this track.
        bool endsPause = true;
    };

    bool play(Request request);
    void stop(f32 fadeSeconds);
    void setPaused(bool isPaused);
    void seek(f64 seconds);
    /// Starts a track that has loaded or been reloaded, and lets go of those that are over.
    void update();

    bool isPlaying() const;
    f64 seconds() const;
    f64 duration() const;

    /// For the thread that renders offline: returns once the next block cannot run dry.
    void waitForData();

private:
    void startIfLoaded();
    void startStream(MusicStream::Track track, f64 seconds);
    void restartAt(f64 seconds);
    u32 fadeFrames(f32 seconds) const;
    void send();

    Mixer& m_mixer;
    Streamer m_streamer;
    MusicCommand m_command;
    std::optional<Request> m_loading;
    MusicHandle m_asset;
    f32 m_volume = 1.0f;
    std::shared_ptr<MusicStream> m_stream;
};

} // namespace Caffeine::Audio
