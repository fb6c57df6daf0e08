#include "studio/Preview.hpp"
#include "studio/Widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

namespace Caffeine::Studio {
namespace {

class TexturePreview final : public PreviewOf<Assets::Texture> {
public:
    explicit TexturePreview(const PreviewSource& source)
        : PreviewOf(source.assets.loadAsync<Assets::Texture>(source.path.c_str())),
          m_source(source) {}

    std::string format() const override { return toString(asset().textureFormat()); }

    void draw(Gui& gui) override {
        if (takeChange()) reload(gui.device());
        collectReference(gui.device());
        const Assets::Texture& texture = asset();
        paragraph(fmt::format("{} × {}  ·  {}  ·  {}  ·  {}{}", texture.width, texture.height,
                              format(), formatCount(texture.mipLevels, "mip", "mips"),
                              texture.isSrgb() ? "sRGB" : "linear",
                              texture.isPremultiplied() ? "  ·  premultiplied" : ""),
                  Theme::kDimText);
        if (!m_problem.empty()) paragraph(m_problem, Theme::kWarning);
        drawControls();

        const std::string cooked =
            m_psnr.size() > static_cast<usize>(m_mip)
                ? fmt::format("{}  ·  {}", format(), describePsnr(m_psnr[m_mip]))
                : format();
        if (m_reference && m_compares) {
            const f32 half =
                (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
            drawPane(gui, "source", m_reference, "Source", half);
            ImGui::SameLine();
            drawPane(gui, "cooked", m_cooked, cooked, half);
        } else {
            drawPane(gui, "cooked", m_cooked, cooked, 0);
        }
    }

private:
    static std::string describePsnr(f64 psnr) {
        return std::isinf(psnr) ? "identical" : fmt::format("PSNR {:.2f} dB", psnr);
    }

    std::shared_ptr<RHI::Texture> upload(RHI::Device& device, const Assets::Texture& texture) {
        auto uploaded = device.createTexture(texture);
        if (!uploaded) m_problem = uploaded.error().message;
        return uploaded ? *uploaded : nullptr;
    }

    void reload(RHI::Device& device) {
        m_problem.clear();
        m_psnr.clear();
        m_cooked = upload(device, asset());
        m_mip = std::min(m_mip, static_cast<int>(asset().mipLevels) - 1);
        if (!m_checkers) {
            constexpr u8 kTexels[]{58, 60, 66, 255, 42, 44, 49, 255,
                                   42, 44, 49, 255, 58, 60, 66, 255};
            m_checkers = upload(device, {2, 2, 0, 1, kTexels, sizeof kTexels});
        }
        if (!m_source.makeReference || m_source.rawFile.empty()) return;
        auto task = std::packaged_task<Result<TextureReference>()>(
            [make = m_source.makeReference, file = m_source.rawFile, cooked = handle().pin()] {
                return make(file, *cooked);
            });
        m_coming = task.get_future();
        m_source.jobs->scheduleData(std::move(task), [](auto& run) { run(); });
    }

    void collectReference(RHI::Device& device) {
        if (!m_coming.valid() ||
            m_coming.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            return;
        }
        const auto reference = m_coming.get();
        m_reference = reference ? upload(device, *reference->texture) : nullptr;
        if (reference) {
            m_psnr = reference->psnr;
        } else {
            m_problem = "No source to compare with: " + reference.error().message;
        }
    }

    void drawControls() {
        choice("channels", {"RGBA", "RGB", "R", "G", "B", "A"}, m_channels);
        if (asset().mipLevels > 1) {
            const Assets::MipView mip = asset().mip(static_cast<u32>(m_mip));
            sameLineIfFits(em(12));
            ImGui::SetNextItemWidth(em(12));
            ImGui::SliderInt("##mip", &m_mip, 0, static_cast<int>(asset().mipLevels) - 1,
                             fmt::format("Mip %d: {} × {}", mip.width, mip.height).c_str(),
                             ImGuiSliderFlags_NoInput);
        }
        sameLineIfFits(em(5));
        if (ImGui::Button("Fit")) m_zoom.reset();
        ImGui::SameLine(0, 2);
        if (ImGui::Button("1:1")) m_zoom = 1.0f;
        if (m_reference) {
            sameLineIfFits(em(6));
            ImGui::Checkbox("Source", &m_compares);
        }
    }

    void drawPane(Gui& gui, const char* id, const std::shared_ptr<RHI::Texture>& texture,
                  std::string_view title, f32 width) {
        const Surface pane(id, {width, 0});
        if (!texture) return;
        const Vec2 texels{static_cast<f32>(asset().width), static_cast<f32>(asset().height)};
        const Vec2 middle = pane.area.size / 2;
        if (pane.isDoubleClicked) m_zoom.reset();
        if (!m_zoom) m_pan = {};
        f32 zoom = m_zoom.value_or(
            0.94f * std::min(pane.area.size.x / texels.x, pane.area.size.y / texels.y));
        if (pane.zoom != 1.0f || pane.drag != Vec2{}) {
            m_zoom = std::clamp(zoom * pane.zoom, 1.0f / 128, 512.0f);
            // The texel under the mouse stays there.
            m_pan =
                (m_pan + middle - pane.mouse) * (*m_zoom / zoom) + pane.mouse - middle + pane.drag;
            zoom = *m_zoom;
        }
        const Vec2 corner = middle + m_pan - texels * (zoom / 2);
        const Rect2D rect{{std::round(corner.x), std::round(corner.y)}, texels * zoom};
        pane.image(gui.imageId({m_checkers, {.nearest = true, .repeat = true}}), rect,
                   {{}, rect.size / em(1.25f)});
        const bool showsTexels = std::ldexp(zoom, m_mip) >= 1.0f;
        pane.image(gui.imageId({texture,
                                {.nearest = showsTexels},
                                showsTexels ? std::optional(static_cast<u32>(m_mip)) : std::nullopt,
                                static_cast<Render::Channels>(m_channels)}),
                   rect);
        pane.badge({em(0.4f), em(0.4f)}, title);
        pane.badge({em(0.4f), pane.area.size.y - em(1.7f)}, fmt::format("{:.0f}%", zoom * 100));
    }

    PreviewSource m_source;
    std::shared_ptr<RHI::Texture> m_cooked;
    std::shared_ptr<RHI::Texture> m_reference;
    std::shared_ptr<RHI::Texture> m_checkers;
    std::future<Result<TextureReference>> m_coming;
    std::vector<f64> m_psnr;
    std::string m_problem;
    int m_channels = 0;
    int m_mip = 0;
    bool m_compares = true;
    std::optional<f32> m_zoom; ///< Pixels a texel of level 0; nothing to fit the pane.
    Vec2 m_pan;
};

} // namespace

std::unique_ptr<Preview> previewTexture(const PreviewSource& source) {
    return std::make_unique<TexturePreview>(source);
}

} // namespace Caffeine::Studio
