#pragma once

#include <caffeine/core/Math.hpp>

#include <span>

namespace Caffeine::RHI {

struct LineVertex {
    Vec2 position; ///< In the viewport's pixels, from its top left corner.
    u32 color;     ///< As Color::packed() gives it.
};

/// What a renderer implements so that Caffeine can draw with it. It is called on the thread that
/// passes it in.
class CommandBuffer {
public:
    virtual ~CommandBuffer() = default;

    /// Draws a line between each pair of vertices, blended over the frame. The memory stays the
    /// caller's, and lasts only for the call.
    virtual void drawLines(std::span<const LineVertex> vertices) = 0;
};

} // namespace Caffeine::RHI
