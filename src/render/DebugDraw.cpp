#include <caffeine/render/DebugDraw.hpp>

constinit Caffeine::Debug::DebugDraw Caffeine::Debug::DebugDraw::s_instance;

#if defined(CF_DEBUG) && CF_DEBUG

#include <caffeine/core/ScopeTimer.hpp>
#include <caffeine/debug/LogSystem.hpp>
#include <caffeine/debug/Profiler.hpp>

#include "render/DebugLineBatch.hpp"

#include <mutex>
#include <optional>

namespace Caffeine::Debug {
namespace {

enum class Shape : u8 { Line, Rect, Circle, Text, Arrow, Cross };

struct Primitive {
    Shape shape;
    u32 color;
    Vec2 a;
    Vec2 b; ///< The other end or corner. For a circle or a cross, x is its size.
    f64 secondsLeft;
    f64 agedAt; ///< The steady time at which `secondsLeft` was right.
    usize textSize;
};

/// The primitives that are waiting to be drawn.
class DrawList {
public:
    /// Never destroyed, so that static objects can draw while the program ends.
    static DrawList& instance() {
        static DrawList& list = *new DrawList;
        return list;
    }

    void add(Shape shape, Vec2 a, Vec2 b, Color color, f32 duration, std::string_view text = {}) {
        const f64 now = duration > 0.0f ? m_clock.elapsedSeconds() : 0.0;
        std::unique_lock lock(m_mutex);
        if (m_primitives.size() < DebugDraw::kMaxPrimitives) [[likely]] {
            if (!text.empty()) m_text += text;
            m_primitives.push_back({shape, color.packed(), a, b, duration, now, text.size()});
        } else if (!std::exchange(m_hasWarned, true)) {
            lock.unlock();
            CF_WARN("DebugDraw", "dropping primitives past %zu; is beginFrame() being called?",
                    DebugDraw::kMaxPrimitives);
        }
    }

    /// By `dt` seconds, or else by the steady clock.
    void age(std::optional<f64> dt) {
        const std::lock_guard lock(m_mutex);
        const f64 now = m_clock.elapsedSeconds();
        usize kept = 0;
        usize keptText = 0;
        usize readText = 0;
        for (Primitive& primitive : m_primitives) {
            primitive.secondsLeft -= dt.value_or(now - primitive.agedAt);
            primitive.agedAt = now;
            if (primitive.secondsLeft > 0.0) {
                std::string::traits_type::move(&m_text[keptText], &m_text[readText],
                                               primitive.textSize);
                keptText += primitive.textSize;
                m_primitives[kept++] = primitive;
            }
            readText += primitive.textSize;
        }
        m_primitives.resize(kept);
        m_text.resize(keptText);
    }

    void clear() {
        const std::lock_guard lock(m_mutex);
        m_primitives.clear();
        m_text.clear();
        m_hasWarned = false;
    }

    /// Valid until the next call.
    std::span<const RHI::LineVertex> batch(const Render::Camera2D& camera) {
        const std::lock_guard lock(m_mutex);
        m_batch.restart(camera.viewportSize());
        std::string_view text = m_text;
        for (const Primitive& primitive : m_primitives) {
            const Vec2 a = camera.worldToScreen(primitive.a);
            const Vec2 b = camera.worldToScreen(primitive.b);
            const f32 size = primitive.b.x * camera.zoom();
            const u32 color = primitive.color;
            switch (primitive.shape) {
            case Shape::Line: m_batch.line(a, b, color); break;
            case Shape::Rect: m_batch.rect(a, b, color); break;
            case Shape::Circle: m_batch.circle(a, size, color); break;
            case Shape::Text: m_batch.text(a, text.substr(0, primitive.textSize), color); break;
            case Shape::Arrow: m_batch.arrow(a, b, color); break;
            case Shape::Cross: m_batch.cross(a, size, color); break;
            }
            text.remove_prefix(primitive.textSize);
        }
        return m_batch.vertices();
    }

private:
    std::mutex m_mutex;
    ScopeTimer m_clock;
    std::vector<Primitive> m_primitives;
    std::string m_text; ///< The texts of the primitives, in their order.
    LineBatch m_batch;
    bool m_hasWarned = false;
};

} // namespace

void DebugDraw::line(Vec2 a, Vec2 b, Color color, f32 duration) {
    if (isEnabled()) DrawList::instance().add(Shape::Line, a, b, color, duration);
}

void DebugDraw::rect(Rect2D rect, Color color, f32 duration) {
    const Vec2 opposite = rect.position + rect.size;
    if (isEnabled())
        DrawList::instance().add(Shape::Rect, rect.position, opposite, color, duration);
}

void DebugDraw::circle(Vec2 center, f32 radius, Color color, f32 duration) {
    if (isEnabled()) DrawList::instance().add(Shape::Circle, center, {radius}, color, duration);
}

void DebugDraw::text(Vec2 pos, const char* text, Color color, f32 duration) {
    if (isEnabled() && text) DrawList::instance().add(Shape::Text, pos, {}, color, duration, text);
}

void DebugDraw::arrow(Vec2 from, Vec2 to, Color color, f32 duration) {
    if (isEnabled()) DrawList::instance().add(Shape::Arrow, from, to, color, duration);
}

void DebugDraw::cross(Vec2 center, f32 size, Color color, f32 duration) {
    if (isEnabled()) DrawList::instance().add(Shape::Cross, center, {size}, color, duration);
}

void DebugDraw::beginFrame() {
    DrawList::instance().age(std::nullopt);
}

void DebugDraw::beginFrame(f32 dt) {
    DrawList::instance().age(dt > 0.0f ? dt : 0.0f);
}

void DebugDraw::endFrame(RHI::CommandBuffer* cmd, const Render::Camera2D& camera) {
    if (!cmd || !isEnabled()) return;
    CF_PROFILE_SCOPE("DebugDraw::endFrame");
    const std::span<const RHI::LineVertex> vertices = DrawList::instance().batch(camera);
    if (!vertices.empty()) cmd->drawLines(vertices);
}

void DebugDraw::clear() {
    DrawList::instance().clear();
}

} // namespace Caffeine::Debug

#endif
