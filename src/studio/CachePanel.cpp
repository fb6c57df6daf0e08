#include <caffeine/assets/AssetManager.hpp>
#include <caffeine/studio/Panel.hpp>

#include "studio/Widgets.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace Caffeine::Studio {
namespace {

class CachePanel final : public Panel {
public:
    explicit CachePanel(Assets::AssetManager& assets) : m_assets(assets) {}

    void draw(Gui& /*gui*/) override {
        const Assets::CacheStats stats = m_assets.cacheStats();
        if (ImGui::Button("Collect garbage")) m_assets.collectGarbage();
        ImGui::SameLine();
        drawBudget(stats);
        ImGui::Spacing();
        figure("Textures", std::to_string(stats.textureCount));
        figure("Sounds", std::to_string(stats.audioCount));
        figure("Meshes", std::to_string(stats.meshCount));
        figure("Shaders", std::to_string(stats.shaderCount));
        figure("Loading", std::to_string(stats.pendingJobs));
        figure("Hit rate", fmt::format("{:.0f}%", stats.cacheHitRate * 100));
        figure("Reads", std::to_string(stats.reads));
        figure("Evictions", std::to_string(stats.evictions));
    }

private:
    static void drawBudget(const Assets::CacheStats& stats) {
        const Surface bar("budget", {0, ImGui::GetFrameHeight()});
        const auto whole =
            static_cast<f32>(std::max({stats.maxCacheBytes, stats.totalCachedBytes, u64{1}}));
        const auto fill = [&](u64 bytes, ImU32 color) {
            bar.fill({{}, {static_cast<f32>(bytes) / whole * bar.area.size.x, bar.area.size.y}},
                     color);
        };
        const u64 inUse = stats.totalCachedBytes - stats.unreferencedBytes;
        fill(stats.totalCachedBytes, Theme::kControl);
        fill(inUse, ImGui::GetColorU32(ImGuiCol_Header));
        bar.text(fromImGui(ImGui::GetStyle().FramePadding),
                 fmt::format("{} in use and {} unreferenced, of {}", formatBytes(inUse),
                             formatBytes(stats.unreferencedBytes),
                             formatBytes(stats.maxCacheBytes)),
                 Theme::kText);
    }

    Assets::AssetManager& m_assets;
};

} // namespace

std::unique_ptr<Panel> makeCachePanel(Assets::AssetManager& assets) {
    return std::make_unique<CachePanel>(assets);
}

} // namespace Caffeine::Studio
