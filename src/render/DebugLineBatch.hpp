#pragma once

#include <caffeine/render/CommandBuffer.hpp>

#include <string_view>
#include <vector>

namespace Caffeine::Debug {

/// Turns shapes, given in pixels, into a line list, leaving out those that the viewport cannot
/// show. Keeps its memory from one batch to the next.
class LineBatch {
public:
    void restart(Vec2 viewportSize);

    void line(Vec2 a, Vec2 b, u32 color);
    void rect(Vec2 corner, Vec2 opposite, u32 color);
    void circle(Vec2 center, f32 radius, u32 color);
    void text(Vec2 topLeft, std::string_view text, u32 color);
    void arrow(Vec2 from, Vec2 to, u32 color);
    void cross(Vec2 center, f32 size, u32 color);

    std::span<const RHI::LineVertex> vertices() const { return {m_vertices.data(), m_count}; }

private:
    /// Whether the box with these opposite corners, grown by `margin`, is finite and in view.
    bool shows(Vec2 a, Vec2 b, f32 margin = 0.0f) const;
    RHI::LineVertex* extend(usize count);
    void add(std::initializer_list<Vec2> ends, u32 color);

    Vec2 m_viewportSize;
    std::vector<RHI::LineVertex> m_vertices;
    usize m_count = 0;
};

} // namespace Caffeine::Debug
