#include "studio/TimelineView.hpp"

#include "studio/Widgets.hpp"

#include <algorithm>

namespace Caffeine::Studio {
namespace {

using ProfileEvent = Debug::ProfileSnapshot::Event;

ImU32 colorOfScope(std::string_view name) {
    const auto hue = static_cast<f32>(std::hash<std::string_view>()(name) % 360) / 360.0f;
    return ImColor::HSV(hue, 0.42f, 0.52f);
}

u32 rowsOf(const Debug::ProfileSnapshot::Thread& thread) {
    u32 rows = 1;
    for (const ProfileEvent& event : thread.events)
        rows = std::max(rows, event.depth + 1);
    return rows;
}

/// Maps time to the part of a surface that is right of the threads' names.
struct TimeAxis {
    TimeWindow window;
    f32 left;
    f32 width;

    f32 xOf(f64 ms) const {
        const f64 share = 1.0 - (window.endMs - ms) / window.spanMs;
        return left + static_cast<f32>(std::clamp(share, -0.01, 1.01)) * width;
    }
};

void drawRuler(const Surface& view, const TimeAxis& axis) {
    const f64 wanted = axis.window.spanMs * em(6) / axis.width;
    f64 step = std::pow(10.0, std::ceil(std::log10(wanted)));
    step /= step / 5 >= wanted ? 5 : step / 2 >= wanted ? 2 : 1;
    for (int tick = 0; tick * step < axis.window.spanMs; ++tick) {
        const f32 x = axis.xOf(axis.window.endMs - axis.window.spanMs + tick * step);
        view.line({x, 0}, {x, view.area.size.y}, Theme::kSurface);
        view.text({x + 4, 1}, tick ? formatMilliseconds(tick * step) : "0", Theme::kDimText);
    }
}

/// Returns the event under the mouse, if any.
const ProfileEvent* drawThread(const Surface& view, const TimeAxis& axis,
                               const Debug::ProfileSnapshot::Thread& thread, f32 top,
                               f32 rowHeight) {
    const ProfileEvent* hovered = nullptr;
    std::vector<f32> filledTo(rowsOf(thread), 0.0f);
    for (const ProfileEvent& event : thread.events) {
        const f32 end = axis.xOf(event.startMs + event.durationMs);
        const f32 start = std::max(axis.xOf(event.startMs), axis.left);
        // Of the many that can fall on one pixel, one is drawn.
        if (end < axis.left || (end < filledTo[event.depth] && !event.isMark)) continue;
        const Rect2D bar{{start, top + static_cast<f32>(event.depth) * rowHeight},
                         {std::max(end - start, event.isMark ? 2.0f : 1.0f), rowHeight - 1}};
        filledTo[event.depth] = start + bar.size.x;
        view.fill(bar, event.isMark ? Theme::kAccent : colorOfScope(event.name));
        if (bar.size.x > em(2)) {
            const Vec2 corner = view.area.position + bar.position;
            view.list.PushClipRect(toImGui(corner), toImGui(corner + bar.size - Vec2{3, 0}), true);
            view.text(bar.position + Vec2{4, 1}, event.name + ("  " + event.detail), Theme::kText);
            view.list.PopClipRect();
        }
        if (bar.overlaps({view.mouse - Vec2{2, 0}, {4, 1}})) hovered = &event;
    }
    return hovered;
}

} // namespace

bool drawTimeline(const Debug::ProfileSnapshot& snapshot, TimeWindow& window) {
    const f32 rowHeight = std::floor(em(1.2f));
    const f32 gap = em(0.4f);
    f32 height = rowHeight;
    for (const auto& thread : snapshot.threads) {
        height += static_cast<f32>(rowsOf(thread)) * rowHeight + gap;
    }
    ImGui::BeginChild("threads", {}, false, ImGuiWindowFlags_NoScrollWithMouse);
    bool moved = false;
    {
        const Surface view("timeline", {0, std::max(height, ImGui::GetContentRegionAvail().y)});
        const f32 left = std::min(em(7), view.area.size.x / 2);
        const f32 width = view.area.size.x - left;
        moved = view.zoom != 1.0f || view.drag.x != 0.0f;
        const f64 span = std::clamp(window.spanMs / view.zoom, 1e-3, 6e5);
        const f64 afterMouse = std::clamp((view.area.size.x - view.mouse.x) / width, 0.0f, 1.0f);
        window = {window.endMs + (span - window.spanMs) * afterMouse - view.drag.x / width * span,
                  span};
        if (view.drag.y != 0.0f) ImGui::SetScrollY(ImGui::GetScrollY() - view.drag.y);

        const TimeAxis axis{window, left, width};
        drawRuler(view, axis);
        f32 top = rowHeight;
        for (const auto& thread : snapshot.threads) {
            const f32 bottom = top + static_cast<f32>(rowsOf(thread)) * rowHeight + gap;
            view.line({0, top}, {view.area.size.x, top}, Theme::kControl);
            view.text({4, top + gap / 2 + 1}, thread.name, Theme::kDimText);
            if (const ProfileEvent* event =
                    drawThread(view, axis, thread, top + gap / 2, rowHeight)) {
                tooltip(event->name +
                        (event->isMark ? "" : "  ·  " + formatMilliseconds(event->durationMs)) +
                        (event->detail.empty() ? "" : "\n" + event->detail));
            }
            top = bottom;
        }
    }
    ImGui::EndChild();
    return moved;
}

} // namespace Caffeine::Studio
