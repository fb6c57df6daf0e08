#include <caffeine/studio/Panel.hpp>

#include "studio/TimelineView.hpp"
#include "studio/Widgets.hpp"

#include <fmt/chrono.h>

#include <algorithm>

namespace Caffeine::Studio {
namespace {

constexpr f64 kFrameBudgetMs = 1000.0 / 60.0;
/// Any faster, and the live view could not be read.
constexpr f64 kRefreshSeconds = 0.25;

class ProfilerPanel final : public Panel {
public:
    void draw(Gui& /*gui*/) override {
        if (m_isLive && ImGui::GetTime() >= m_nextRefresh) {
            // It shows at least a few frames, however slow they are.
            const f64 frameMs =
                m_snapshot.frames.empty() ? 0.0 : m_snapshot.frames.back().durationMs;
            m_window.spanMs = std::max(TimeWindow().spanMs, std::ceil(frameMs / 50) * 100);
            m_snapshot = Debug::Profiler::instance().snapshot(m_window.spanMs);
            m_window.endMs = m_snapshot.nowMs;
            m_nextRefresh = ImGui::GetTime() + kRefreshSeconds;
        }
        const f32 width = ImGui::GetContentRegionAvail().x;
        ImGui::BeginChild("time", {std::floor(width * m_timeShare), 0});
        drawControls();
        drawFrames();
        if (drawTimeline(m_snapshot, m_window)) pause();
        ImGui::EndChild();
        splitter("between", true, width, m_timeShare);
        drawTotals();
    }

private:
    /// Takes all that the profiler still holds, to be looked through.
    void pause() {
        if (std::exchange(m_isLive, false)) m_snapshot = Debug::Profiler::instance().snapshot();
    }

    void drawControls() {
        if (ImGui::Button(m_isLive ? "Pause###live" : "Resume###live", {em(4.5f), 0})) {
            if (m_isLive) {
                pause();
            } else {
                m_isLive = true;
            }
        }
        ImGui::SameLine();
        if (ImGui::Button("Reset")) {
            Debug::Profiler::instance().reset();
            m_isLive = true;
        }
        ImGui::SameLine();
        if (ImGui::Button("Export trace")) {
            const std::string name =
                fmt::format("trace-{:%Y%m%d-%H%M%S}.json", fmt::localtime(std::time(nullptr)));
            const Status written = Debug::Profiler::instance().writeChromeTrace(name);
            m_message = written ? "Wrote " + std::filesystem::absolute(name).string()
                                : written.error().message;
        }
        tooltip("Writes a file that Perfetto opens");
        ImGui::SameLine();
        const auto& lost = m_snapshot.overflow;
        label(!m_message.empty() ? m_message : "The wheel zooms, and a drag pans", Theme::kDimText);
        tooltip(fmt::format("{}{} older events have left the timelines; {} scopes were unbalanced",
                            m_message.empty() ? "" : m_message + '\n', lost.events,
                            lost.unbalanced));
    }

    /// A bar for each frame, the latest on the right. A click shows that frame in the timeline.
    void drawFrames() {
        const Surface view("frames", {0, em(2.6f)});
        const Vec2 size = view.area.size;
        const f32 pitch = std::floor(em(0.25f));
        const auto frames =
            std::span(m_snapshot.frames)
                .last(std::min(m_snapshot.frames.size(), static_cast<usize>(size.x / pitch)));
        if (frames.empty()) return view.text({4, 2}, "No frames are marked", Theme::kDimText);
        f64 longest = 0.0;
        f64 total = 0.0;
        for (const auto& frame : frames) {
            longest = std::max(longest, frame.durationMs);
            total += frame.durationMs;
        }
        const auto heightOf = [&](f64 ms) {
            return static_cast<f32>(ms / std::max(longest, 1.5 * kFrameBudgetMs)) * size.y;
        };
        std::optional<Debug::ProfileSnapshot::Frame> clicked;
        f32 x = size.x - pitch * static_cast<f32>(frames.size());
        for (const auto& frame : frames) {
            const bool isHovered = view.isHovered && view.mouse.x >= x && view.mouse.x < x + pitch;
            const f32 height = std::max(heightOf(frame.durationMs), 1.0f);
            view.fill({{x, size.y - height}, {pitch - 1, height}},
                      isHovered                                 ? Theme::kText
                      : frame.durationMs > 1.1 * kFrameBudgetMs ? Theme::rgb(0xA37640)
                                                                : Theme::rgb(0x55895F));
            if (isHovered) tooltip(formatMilliseconds(frame.durationMs));
            if (isHovered && view.isHeld) clicked = frame;
            x += pitch;
        }
        const f32 budget = size.y - heightOf(kFrameBudgetMs);
        view.line({0, budget}, {size.x, budget}, Theme::rgb(0xFFFFFF, 60));
        view.badge({}, fmt::format("Frames: mean {}, longest {}",
                                   formatMilliseconds(total / static_cast<f64>(frames.size())),
                                   formatMilliseconds(longest)));
        if (clicked) {
            m_window = {clicked->startMs + clicked->durationMs * 1.05, clicked->durationMs * 1.1};
            pause();
        }
    }

    void drawTotals() const {
        if (!ImGui::BeginTable("totals", 6, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg))
            return;
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableSetupColumn("Scope", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("Calls", ImGuiTableColumnFlags_WidthFixed, em(3));
        for (const char* name : {"Total", "Mean", "Least", "Most"}) {
            ImGui::TableSetupColumn(name, ImGuiTableColumnFlags_WidthFixed, em(4.3f));
        }
        ImGui::TableHeadersRow();
        for (const auto& scope : m_snapshot.scopes) {
            ImGui::TableNextRow();
            ImGui::TableNextColumn();
            label(scope.name);
            ImGui::TableNextColumn();
            rightLabel(std::to_string(scope.callCount), Theme::kDimText);
            for (const f64 ms : {scope.totalMs, scope.avgMs, scope.minMs, scope.maxMs}) {
                ImGui::TableNextColumn();
                rightLabel(formatMilliseconds(ms), Theme::kDimText);
            }
        }
        ImGui::EndTable();
    }

    Debug::ProfileSnapshot m_snapshot;
    TimeWindow m_window;
    bool m_isLive = true;
    f64 m_nextRefresh = 0.0;
    std::string m_message;
    f32 m_timeShare = 0.56f;
};

} // namespace

std::unique_ptr<Panel> makeProfilerPanel() {
    return std::make_unique<ProfilerPanel>();
}

} // namespace Caffeine::Studio
