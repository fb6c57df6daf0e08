#pragma once

#include <caffeine/core/Math.hpp>

namespace Caffeine::Render {

/// Maps the 2D world to the viewport's pixels. In both, x points right and y down. A plain value.
class Camera2D {
public:
    Camera2D() = default;
    explicit Camera2D(Vec2 viewportSize) : m_viewportSize(viewportSize) {}

    /// The world point at the centre of the viewport.
    Vec2 position() const { return m_position; }
    void setPosition(Vec2 position) { m_position = position; }
    /// Pixels a world unit. A value that is not positive and finite is ignored.
    f32 zoom() const { return m_zoom; }
    void setZoom(f32 zoom);
    Vec2 viewportSize() const { return m_viewportSize; }
    void setViewportSize(Vec2 size) { m_viewportSize = size; }

    Vec2 worldToScreen(Vec2 world) const {
        return (world - m_position) * m_zoom + m_viewportSize * 0.5f;
    }
    Vec2 screenToWorld(Vec2 screen) const {
        return (screen - m_viewportSize * 0.5f) / m_zoom + m_position;
    }

private:
    Vec2 m_position;
    Vec2 m_viewportSize{1280.0f, 720.0f};
    f32 m_zoom = 1.0f;
};

} // namespace Caffeine::Render
