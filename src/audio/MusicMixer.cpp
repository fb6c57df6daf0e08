#include "audio/MusicMixer.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace Caffeine::Audio {
namespace {

/// A fade's curve is followed in straight pieces of this length.
constexpr u32 kFadePieceFrames = 32;

} // namespace

f32 MusicMixer::Fade::level() const {
    if (done >= frames) return isOut ? 0.0f : peak;
    const f64 angle = std::numbers::pi / 2.0 * done / frames;
    return peak * static_cast<f32>(isOut ? std::cos(angle) : std::sin(angle));
}

MusicMixer::MusicMixer(u32 deckCount, u32 rampFrames)
    : m_decks(deckCount), m_scratch(std::max(kBlockFrames, rampFrames)) {}

void MusicMixer::receive() {
    m_mailbox.receive([this](const MusicCommand& command) { m_command = command; });
}

bool MusicMixer::isShortOfData() {
    receive();
    const auto isShort = [](const MusicRing* ring) { return ring && !ring->isReady(); };
    return isShort(m_command.ring) ||
           std::any_of(m_decks.begin(), m_decks.end(),
                       [&](const Deck& deck) { return isShort(deck.ring); });
}

bool MusicMixer::mix(Bus& bus, u32 frames, bool isHeld) {
    m_hasSounded = false;
    receive();
    obeyCommand(bus);
    for (Deck& deck : m_decks) {
        if (!deck.ring) continue;
        if (isHeld || m_command.isPaused) {
            fadeOut(deck, bus);
        } else {
            play(deck, bus, frames);
        }
    }
    return m_hasSounded;
}

void MusicMixer::obeyCommand(Bus& bus) {
    if (std::exchange(m_obeyedCut, m_command.cut) != m_command.cut) {
        for (Deck& deck : m_decks) {
            eject(deck, bus);
        }
    }
    // The old track plays on until the new one can start, so a slow disk leaves no hole.
    if (m_obeyedTake == m_command.take || (m_command.ring && !m_command.ring->isReady())) return;
    m_obeyedTake = m_command.take;

    const auto sought = std::find_if(m_decks.begin(), m_decks.end(), [this](const Deck& deck) {
        return deck.ring && deck.track == m_command.track;
    });
    if (sought != m_decks.end()) {
        eject(*sought, bus);
        sought->ring = m_command.ring;
        sought->fade.peak = m_command.gain;
        if (sought->ring) sought->ring->addListener();
        return;
    }
    for (Deck& deck : m_decks) {
        if (m_command.fadeFrames == 0 || !deck.isSounding) eject(deck, bus);
        deck.fade = {.peak = deck.fade.level(), .isOut = true, .frames = m_command.fadeFrames};
    }
    if (m_command.ring) startTrack(bus);
}

void MusicMixer::startTrack(Bus& bus) {
    const auto loudness = [](const Deck& deck) { return deck.ring ? deck.gain() : -1.0f; };
    Deck& deck = *std::min_element(m_decks.begin(), m_decks.end(),
                                   [&](auto& a, auto& b) { return loudness(a) < loudness(b); });
    eject(deck, bus);
    deck = {.ring = m_command.ring,
            .track = m_command.track,
            .fade = {.peak = m_command.gain, .frames = m_command.fadeFrames},
            .gate = m_command.rampsIn ? 0.0f : 1.0f};
    deck.ring->addListener();
}

void MusicMixer::play(Deck& deck, Bus& bus, u32 frames) {
    MusicRing& ring = *deck.ring;
    if (!deck.isSounding && !ring.isReady()) return;
    // A ramp's worth is always kept back, so that running dry is a fade and not a click.
    if (!ring.isClosed() && ring.buffered() < frames + bus.rampFrames()) {
        m_underruns.fetch_add(1, std::memory_order_relaxed);
        fadeOut(deck, bus);
        return;
    }
    deck.isSounding = m_hasSounded = true;
    frames = std::min(frames, ring.buffered());
    ring.peek(frames, m_scratch.planes());
    ring.consume(frames);

    for (u32 done = 0; done < frames; done += kFadePieceFrames) {
        const u32 count = std::min(kFadePieceFrames, frames - done);
        const f32 from = deck.gain();
        deck.fade.done = std::min(deck.fade.frames, deck.fade.done + count);
        deck.gate = std::min(1.0f, deck.gate + static_cast<f32>(count) /
                                                   static_cast<f32>(bus.rampFrames()));
        const f32 slope = (deck.gain() - from) / static_cast<f32>(count);
        addScaled(m_scratch.planes() + done, {from, from}, {slope, slope}, count, bus.sum() + done);
    }
    if (ring.isSpent() || (deck.fade.isOut && deck.fade.done == deck.fade.frames)) eject(deck, bus);
}

void MusicMixer::fadeOut(Deck& deck, Bus& bus) {
    if (!deck.isSounding) return;
    const u32 frames = std::min(bus.rampFrames(), deck.ring->buffered());
    const f32 gain = deck.gain();
    const f32 slope = -gain / static_cast<f32>(bus.rampFrames());
    deck.ring->peek(frames, m_scratch.planes());
    addScaled(m_scratch.planes(), {gain, gain}, {slope, slope}, frames, bus.sum());
    deck.gate = 0.0f;
    deck.isSounding = false;
    m_hasSounded = true;
}

void MusicMixer::eject(Deck& deck, Bus& bus) {
    if (!deck.ring) return;
    fadeOut(deck, bus);
    deck.gate = 0.0f;
    std::exchange(deck.ring, nullptr)->removeListener();
}

} // namespace Caffeine::Audio
