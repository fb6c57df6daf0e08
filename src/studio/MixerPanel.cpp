#include <caffeine/audio/AudioSystem.hpp>
#include <caffeine/studio/Panel.hpp>

#include "studio/Widgets.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace Caffeine::Studio {
namespace {

constexpr f32 kMeterFloorDb = -60.0f;

f32 decibels(f32 level) {
    return std::max(20.0f * std::log10(std::max(level, 1e-6f)), kMeterFloorDb);
}

void drawMeter(const char* side, f32 peak) {
    const Surface meter(side, {0, em(1.3f)});
    const Vec2 size = meter.area.size;
    const auto xOf = [&](f32 db) { return (1.0f - db / kMeterFloorDb) * size.x; };
    const f32 level = decibels(peak);
    for (const auto& [from, color] : {std::pair{kMeterFloorDb, Theme::kGood},
                                      {-12.0f, Theme::kWarning},
                                      {-3.0f, Theme::kError}}) {
        if (level > from) meter.fill({{xOf(from), 0}, {xOf(level) - xOf(from), size.y}}, color);
    }
    for (const f32 db : {-48.0f, -36.0f, -24.0f, -12.0f, -6.0f, -3.0f}) {
        meter.line({xOf(db), 0}, {xOf(db), size.y}, Theme::kControl);
    }
    meter.badge({}, level > kMeterFloorDb ? fmt::format("{}  {:.0f} dB", side, level) : side);
}

class MixerPanel final : public Panel {
public:
    explicit MixerPanel(Audio::AudioSystem& audio) : m_audio(audio) {}

    void draw(Gui& /*gui*/) override {
        const Audio::AudioSystem::Stats stats = m_audio.stats();
        using Audio::AudioSystem;
        drawVolume("Master", m_audio.masterVolume(), &AudioSystem::setMasterVolume);
        drawVolume("Music", m_audio.musicVolume(), &AudioSystem::setMusicVolume);
        drawVolume("Effects", m_audio.sfxVolume(), &AudioSystem::setSFXVolume);
        if (bool paused = m_audio.masterPaused(); ImGui::Checkbox("Pause", &paused)) {
            m_audio.setMasterPaused(paused);
        }
        drawMeter("Left", stats.peakLeft);
        drawMeter("Right", stats.peakRight);
        ImGui::Spacing();
        figure(stats.hasDevice ? "To the device" : "No device",
               fmt::format("{} Hz", m_audio.sampleRate()),
               stats.hasDevice ? Theme::kText : Theme::kDimText);
        figure("Voices", fmt::format("{} of {}", stats.sfxPoolUsed, stats.sfxPoolTotal));
        figure("Voices stolen", std::to_string(stats.voicesStolen));
        figure("Music", stats.musicPlaying ? fmt::format("{:.1f} s", m_audio.musicTime()) : "Off");
        figure("Limiter", fmt::format("{:.1f} dB", decibels(stats.limiterGain)));
        figure("Mixer load", fmt::format("{:.1f}%", stats.mixerLoad * 100));
        figure("Underruns", std::to_string(stats.underruns),
               stats.underruns ? Theme::kWarning : Theme::kText);
    }

private:
    void drawVolume(const char* name, f32 volume, void (Audio::AudioSystem::*set)(f32)) {
        f32 percent = volume * 100;
        ImGui::PushID(name);
        ImGui::SetNextItemWidth(em(11));
        if (ImGui::SliderFloat("##volume", &percent, 0, 100,
                               fmt::format("{} %.0f%%", name).c_str())) {
            (m_audio.*set)(percent / 100);
        }
        ImGui::PopID();
        sameLineIfFits(em(11));
    }

    Audio::AudioSystem& m_audio;
};

} // namespace

std::unique_ptr<Panel> makeMixerPanel(Audio::AudioSystem& audio) {
    return std::make_unique<MixerPanel>(audio);
}

} // namespace Caffeine::Studio
