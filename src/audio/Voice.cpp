#include "audio/Voice.hpp"

namespace Caffeine::Audio {

std::optional<u32> Voice::progressOf(u32 take) const {
    const u64 progress = m_progress.load(std::memory_order_acquire);
    if (progress >> 32 != take) return std::nullopt;
    return static_cast<u32>(progress);
}

bool Voice::fadeOut(ClipReader& reader, Bus& bus) {
    if (!m_isSounding) return false;
    m_isSounding = false;
    m_fadesIn = true;
    // A copy, so that a paused voice resumes where the fade began and none of the clip is lost.
    Playhead playhead = m_playhead;
    m_gains.slideTo({}, bus.rampFrames());
    for (u32 done = 0; done < bus.rampFrames() && !m_gains.isSilent(); done += kBlockFrames) {
        const u32 count = std::min(kBlockFrames, bus.rampFrames() - done);
        m_gains.add(reader.read(m_command.clip, playhead, count), count, bus.sum() + done);
    }
    return true;
}

bool Voice::mix(ClipReader& reader, Bus& bus, u32 frames, bool isHeld) {
    bool hasFaded = false;
    m_mailbox.receive([&](const VoiceCommand& command) {
        if (command.take != m_command.take) {
            hasFaded = fadeOut(reader, bus);
            m_playhead = {.position = command.startFrame * kOneFrame};
            m_hasClip = command.clip.data != nullptr;
            m_fadesIn = command.fadesIn;
        }
        m_command = command;
        m_playhead.step = command.step;
        m_playhead.loops = command.loops;
    });
    if (!m_hasClip) return hasFaded;
    if (isHeld || m_command.isPaused) return fadeOut(reader, bus) || hasFaded;

    if (!m_isSounding) m_gains.jumpTo(m_fadesIn ? Gains{} : m_command.gains);
    m_isSounding = true;
    m_gains.slideTo(m_command.gains, bus.rampFrames());
    if (m_gains.isSilent()) {
        m_playhead.advance(m_command.clip, frames);
    } else {
        m_gains.add(reader.read(m_command.clip, m_playhead, frames), frames, bus.sum());
    }

    if (m_playhead.hasEnded(m_command.clip)) m_hasClip = m_isSounding = false;
    m_progress.store(u64{m_command.take} << 32 | (m_hasClip ? m_playhead.frame() : kEnded),
                     std::memory_order_release);
    return true;
}

} // namespace Caffeine::Audio
