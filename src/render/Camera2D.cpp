#include <caffeine/render/Camera2D.hpp>

namespace Caffeine::Render {

void Camera2D::setZoom(f32 zoom) {
    if (zoom > 0.0f && std::isfinite(zoom)) m_zoom = zoom;
}

} // namespace Caffeine::Render
