#include <caffeine/audio/AudioSource.hpp>

#include "audio/Parameters.hpp"
#include "audio/Voice.hpp"

#include <utility>

namespace Caffeine::Audio {

void AudioSource::play() {
    settle();
    const State before = std::exchange(m_state, State::Playing);
    if (before == State::Paused) send();
    if (before != State::Free) return;

    const bool fadesIn = m_startSeconds > 0.0f;
    if (ClipHandle asset = m_lastAsset.lock(); asset.isValid()) {
        return startAsset(std::move(asset), fadesIn);
    }
    if (m_lastOwner) m_owner = m_lastOwner->lock();
    if (!m_clip.data || (m_lastOwner && !m_owner)) return letGo();
    startTake(fadesIn);
}

void AudioSource::pause() {
    if (!isPlaying()) return;
    m_state = State::Paused;
    send();
}

void AudioSource::stop() {
    settle();
    const bool wasFree = m_state == State::Free;
    letGo();
    if (!wasFree) startTake(false);
}

void AudioSource::seek(f32 seconds) {
    if (std::isnan(seconds)) return;
    settle();
    m_startSeconds = seconds;
    if (m_state != State::Free) startTake(true);
}

void AudioSource::setVolume(f32 v) {
    m_volume = volumeOr(v, m_volume);
    send();
}

void AudioSource::setPan(f32 pan) {
    if (m_position) return;
    m_pan = clampedOr(pan, -1.0f, 1.0f, m_pan);
    send();
}

void AudioSource::setPitch(f32 pitch) {
    m_pitch = clampedOr(pitch, kMinPitch, kMaxPitch, m_pitch);
    send();
}

void AudioSource::setLoop(bool loop) {
    m_loops = loop;
    send();
}

f32 AudioSource::currentTime() const {
    if (!m_clip.data) return 0.0f;
    const u32 frame =
        m_state == State::Free ? startFrame() : m_voice->progressOf(m_take).value_or(startFrame());
    return frame == Voice::kEnded ? 0.0f
                                  : static_cast<f32>(static_cast<f64>(frame) / m_clip.sampleRate);
}

AudioSource::State AudioSource::state() const {
    const bool isOver = m_state == State::Free || m_voice->progressOf(m_take) == Voice::kEnded;
    return isOver ? State::Free : m_state;
}

u32 AudioSource::startFrame() const {
    return frameAt(m_startSeconds, m_clip.sampleRate, static_cast<u32>(m_clip.frames()));
}

void AudioSource::setClip(const AudioClip& clip, std::shared_ptr<const void> owner) {
    m_clip = clip;
    m_clip.duration = durationOf(clip);
    m_owner = std::move(owner);
    m_lastOwner.reset();
    if (m_owner) m_lastOwner = m_owner;
}

/// Starts a take: of the asset if that has loaded, and otherwise of nothing.
void AudioSource::startAsset(ClipHandle asset, bool fadesIn) {
    m_asset = std::move(asset);
    m_lastAsset = ClipHandle::Weak(m_asset);
    if (auto pinned = m_asset.pin()) {
        const AudioClip clip = toClip(*pinned);
        if (isPlayable(clip)) {
            setClip(clip, std::move(pinned));
        } else {
            letGo();
        }
    }
    startTake(fadesIn);
}

/// Starts an asset that has loaded, and moves a loop to the same time in one that was reloaded.
void AudioSource::followAsset() {
    const Assets::LoadStatus status = m_asset.status();
    if (status == Assets::LoadStatus::Failed) return stop();
    if (status != Assets::LoadStatus::Loaded) return;
    if (!m_clip.data) {
        startAsset(m_asset, m_fadesIn);
    } else if (m_loops && m_asset.get() != m_owner.get()) {
        m_startSeconds = currentTime();
        startAsset(m_asset, true);
    }
}

void AudioSource::startTake(bool fadesIn) {
    if (++m_take == 0) m_take = 1;
    m_fadesIn = fadesIn;
    if (m_state == State::Free) {
        m_voice->mailbox().send({.take = m_take}, nullptr);
    } else {
        send();
    }
}

void AudioSource::send() {
    if (m_state == State::Free) return;
    m_voice->mailbox().send({.clip = m_clip,
                             .take = m_take,
                             .startFrame = startFrame(),
                             .fadesIn = m_fadesIn,
                             .isPaused = m_state == State::Paused,
                             .loops = m_loops,
                             .step = stepFor(m_clip.sampleRate, m_outputRate, m_pitch),
                             .gains = panned(volume(), m_pan, m_clip.channels)},
                            m_owner);
}

void AudioSource::hearFrom(Vec2 listener) {
    if (!m_position) return;
    const Placement placement = placementOf(*m_position, listener, m_maxDistance);
    if (placement.attenuation == m_attenuation && placement.pan == m_pan) return;
    m_attenuation = placement.attenuation;
    m_pan = placement.pan;
    send();
}

/// Catches up with a sound that has played to its end.
void AudioSource::settle() {
    if (m_state == State::Free || state() != State::Free) return;
    letGo();
    m_voice->mailbox().releaseAll();
}

void AudioSource::letGo() {
    m_state = State::Free;
    m_startSeconds = 0.0f;
    m_asset.reset();
    m_owner.reset();
}

} // namespace Caffeine::Audio
