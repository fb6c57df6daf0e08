#pragma once

#include <caffeine/core/Color.hpp>
#include <caffeine/render/Camera2D.hpp>
#include <caffeine/render/CommandBuffer.hpp>

#include <atomic>

namespace Caffeine::Debug {

/// Outlines and labels over the world, drawn as one batch of lines.
///
///     DebugDraw& draw = DebugDraw::instance();
///     draw.beginFrame();
///     draw.rect(hitbox, Color::GREEN);
///     draw.endFrame(&commands, camera);
///
/// Positions and sizes are in world units. A primitive stays for `duration` seconds, and always
/// until the next beginFrame(). Any thread may add primitives, and text is copied; one thread calls
/// endFrame(). Without CF_DEBUG every method is empty and inline.
class DebugDraw {
public:
    /// The pixels that a character takes, at any zoom.
    static constexpr Vec2 kCharacterSize{12.0f, 20.0f};
    /// Further primitives are dropped, so that a program which never begins a frame stays bounded.
    static constexpr usize kMaxPrimitives = usize{1} << 18;

    static DebugDraw& instance() { return s_instance; }

    void line(Vec2 a, Vec2 b, Color color, f32 duration = 0.0f);
    void rect(Rect2D rect, Color color, f32 duration = 0.0f);
    void circle(Vec2 center, f32 radius, Color color, f32 duration = 0.0f);
    /// `pos` is the top left corner. Draws ASCII and line breaks, and a box for other characters.
    void text(Vec2 pos, const char* text, Color color, f32 duration = 0.0f);
    void arrow(Vec2 from, Vec2 to, Color color, f32 duration = 0.0f);
    /// A plus sign, `size` wide and high.
    void cross(Vec2 center, f32 size, Color color, f32 duration = 0.0f);

    /// Removes the primitives whose time has passed on the steady clock.
    void beginFrame();
    /// The same on the game's clock, which has advanced by `dt` seconds.
    void beginFrame(f32 dt);
    /// Gives `cmd` all that the camera sees, in the order added, in one call; or makes no call if
    /// that is nothing. Primitives with a coordinate that is not finite are left out.
    void endFrame(RHI::CommandBuffer* cmd, const Render::Camera2D& camera);
    /// Removes every primitive, whatever its duration.
    void clear();

    /// While it is off, nothing is added or drawn, and durations still run out.
    void setEnabled(bool enabled);
    bool isEnabled() const;

private:
    constexpr DebugDraw() = default;

    static DebugDraw s_instance;
    std::atomic<bool> m_enabled = true;
};

#if defined(CF_DEBUG) && CF_DEBUG
inline void DebugDraw::setEnabled(bool enabled) {
    m_enabled.store(enabled, std::memory_order_relaxed);
}

inline bool DebugDraw::isEnabled() const {
    return m_enabled.load(std::memory_order_relaxed);
}
#else
inline void DebugDraw::line(Vec2, Vec2, Color, f32) {}
inline void DebugDraw::rect(Rect2D, Color, f32) {}
inline void DebugDraw::circle(Vec2, f32, Color, f32) {}
inline void DebugDraw::text(Vec2, const char*, Color, f32) {}
inline void DebugDraw::arrow(Vec2, Vec2, Color, f32) {}
inline void DebugDraw::cross(Vec2, f32, Color, f32) {}
inline void DebugDraw::beginFrame() {}
inline void DebugDraw::beginFrame(f32) {}
inline void DebugDraw::endFrame(RHI::CommandBuffer*, const Render::Camera2D&) {}
inline void DebugDraw::clear() {}
inline void DebugDraw::setEnabled(bool) {}

inline bool DebugDraw::isEnabled() const {
    return false;
}
#endif

} // namespace Caffeine::Debug
