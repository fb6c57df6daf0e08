#include "studio/Preview.hpp"
#include "studio/Widgets.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace Caffeine::Studio {
namespace {

class MeshPreview final : public PreviewOf<Assets::Mesh3D> {
public:
    using PreviewOf::PreviewOf;

    std::string format() const override { return asset().isQuantized() ? "Quantised" : "Float"; }

    void draw(Gui& gui) override {
        if (takeChange()) {
            m_problem = reload(gui.device()).error().message;
            m_drawn.reset();
        }
        const Assets::Mesh3D& mesh = asset();
        const Vec3 extent = mesh.bounds.max - mesh.bounds.min;
        paragraph(fmt::format("{} vertices  ·  {}  ·  {}  ·  {}  ·  {:.3g} × {:.3g} × {:.3g}",
                              mesh.vertexCount,
                              formatCount(mesh.subMeshes.size(), "submesh", "submeshes"),
                              formatCount(mesh.materials.size(), "material", "materials"),
                              formatCount(mesh.textureCount(), "texture", "textures"), extent.x,
                              extent.y, extent.z),
                  Theme::kDimText);
        if (!m_problem.empty()) return paragraph(m_problem, Theme::kError);

        if (ImGui::Button("Reset view")) m_camera = Render::OrbitCamera::framing(mesh.bounds);
        const int coarsest = static_cast<int>(mesh.lods.size()) - 1;
        m_lod = std::min(m_lod, coarsest);
        if (coarsest > 0) {
            sameLineIfFits(em(12));
            ImGui::SetNextItemWidth(em(12));
            ImGui::SliderInt("##lod", &m_lod, 0, coarsest, "LOD %d", ImGuiSliderFlags_NoInput);
        }

        const Surface view("mesh");
        orbit(view);
        if (const Status drawn = render(view.area.size); !drawn) m_problem = drawn.error().message;
        if (m_canvas->target()) view.image(gui.imageId({m_canvas->target()}), {{}, view.area.size});
        const Assets::MeshLod& lod = mesh.lods[m_lod];
        view.badge({em(0.4f), em(0.4f)},
                   fmt::format("{}{}", formatCount(lod.indexCount / 3, "triangle", "triangles"),
                               m_lod ? fmt::format("  ·  error {:.3g}", lod.error) : ""));
    }

private:
    Status reload(RHI::Device& device) {
        const auto framing = Render::OrbitCamera::framing(asset().bounds);
        if (!m_canvas) {
            auto canvas = Render::Canvas::create(device);
            CF_TRY(canvas);
            m_canvas.emplace(std::move(*canvas));
            m_camera = framing;
        }
        m_camera.target = framing.target;
        m_camera.radius = framing.radius;
        auto uploaded = Render::GpuMesh::upload(device, asset());
        CF_TRY(uploaded);
        m_mesh = std::move(*uploaded);
        return {};
    }

    void orbit(const Surface& view) {
        if (view.isDoubleClicked) m_camera = Render::OrbitCamera::framing(asset().bounds);
        m_camera.yaw -= view.drag.x / em(8);
        m_camera.pitch = std::clamp(m_camera.pitch + view.drag.y / em(8), -1.57f, 1.57f);
        m_camera.distance =
            std::clamp(m_camera.distance / view.zoom, m_camera.radius / 20, m_camera.radius * 50);
    }

    /// Draws only when the view has changed, as a mesh may have millions of triangles.
    Status render(Vec2 size) {
        const std::array wanted{size.x,
                                size.y,
                                m_camera.yaw,
                                m_camera.pitch,
                                m_camera.distance,
                                static_cast<f32>(m_lod)};
        if (std::exchange(m_drawn, wanted) == wanted) return {};
        m_canvas->begin(size);
        m_canvas->drawMesh(m_mesh, m_camera, {{}, size}, static_cast<u32>(m_lod));
        return m_canvas->finish({0.17f, 0.18f, 0.21f});
    }

    std::optional<Render::Canvas> m_canvas;
    Render::GpuMesh m_mesh;
    Render::OrbitCamera m_camera;
    std::optional<std::array<f32, 6>> m_drawn;
    std::string m_problem;
    int m_lod = 0;
};

} // namespace

std::unique_ptr<Preview> previewMesh(const PreviewSource& source) {
    return std::make_unique<MeshPreview>(
        source.assets.loadAsync<Assets::Mesh3D>(source.path.c_str()));
}

} // namespace Caffeine::Studio
