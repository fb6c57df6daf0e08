#pragma once

#include <caffeine/studio/Gui.hpp>

namespace Caffeine::Assets {
class AssetManager;
}
namespace Caffeine::Audio {
class AudioSystem;
}

namespace Caffeine::Studio {

/// One tool. It is for the Gui's thread, and whatever it was made from must outlive it.
class Panel {
public:
    virtual ~Panel() = default;
    /// Fills the rest of the current ImGui window.
    virtual void draw(Gui& gui) = 0;
};

/// The lines logged from now on, filtered by level, category and text. It is a sink, and so ends
/// the log's output to standard error unless Debug::consoleSink() is added too.
std::unique_ptr<Panel> makeLogPanel();
/// Frame times, each thread's timeline, the totals, and export to a trace file.
std::unique_ptr<Panel> makeProfilerPanel();
/// Meters, volumes and counts.
std::unique_ptr<Panel> makeMixerPanel(Audio::AudioSystem& audio);
/// What the asset manager holds, against its budget.
std::unique_ptr<Panel> makeCachePanel(Assets::AssetManager& assets);

} // namespace Caffeine::Studio
