#include <caffeine/audio/AudioSource.hpp>

#include "audio/Parameters.hpp"
#include "audio/Voice.hpp"

namespace Caffeine::Audio {

void AudioSource::play() {
    settle();
    if (m_state == State::Paused) {
        m_state = State::Playing;
        send();
    } else if (m_state == State::Free && m_clip.data) {
        if (m_lastOwner) m_owner = m_lastOwner->lock();
        if (m_lastOwner && !m_owner) return;
        m_state = State::Playing;
        startTake(m_startSeconds > 0.0f);
    }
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
