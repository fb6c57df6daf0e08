#include <caffeine/debug/LogSinks.hpp>
#include <caffeine/render/DebugDraw.hpp>

#include "support/AllocationCounter.hpp"
#include "support/Eventually.hpp"
#include "support/Expect.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace Caffeine::Testing {
namespace {

using Debug::DebugDraw;
using Points = std::vector<Vec2>;

struct RecordedCommands final : RHI::CommandBuffer {
    void drawLines(std::span<const RHI::LineVertex> lines) override {
        ++calls;
        vertices.assign(lines.begin(), lines.end());
    }
    int calls = 0;
    std::vector<RHI::LineVertex> vertices;
};

class Drawing : public ::testing::Test {
protected:
    Drawing() {
        draw.clear();
        draw.setEnabled(true);
        camera.setPosition(camera.viewportSize() / 2);
    }

    void drawOneOfEach(Color color, f32 duration = 0.0f) {
        draw.line({1, 2}, {3, 4}, color, duration);
        draw.rect({{1, 2}, {3, 4}}, color, duration);
        draw.circle({50, 50}, 9, color, duration);
        draw.text({1, 2}, "Mug", color, duration);
        draw.arrow({1, 2}, {30, 40}, color, duration);
        draw.cross({9, 9}, 4, color, duration);
    }

    Points drawn() {
        RecordedCommands commands;
        draw.endFrame(&commands, camera);
        EXPECT_EQ(commands.calls, commands.vertices.empty() ? 0 : 1);
        Points points;
        for (const RHI::LineVertex& vertex : commands.vertices) {
            points.push_back(vertex.position);
        }
        return points;
    }

    Points drawnAs(const std::string& text, Vec2 position = {}) {
        draw.clear();
        draw.text(position, text.c_str(), Color::WHITE);
        return drawn();
    }

    DebugDraw& draw = DebugDraw::instance();
    Render::Camera2D camera{{800, 600}}; ///< Starts with world and screen the same.
};

TEST_F(Drawing, CameraMapsBothWays) {
    camera.setPosition({10, 20});
    camera.setZoom(2);
    camera.setZoom(0);
    EXPECT_EQ(camera.worldToScreen({11, 23}), (Vec2{402, 306}));
    EXPECT_EQ(camera.screenToWorld({402, 306}), (Vec2{11, 23}));
}

#ifndef CF_DEBUG

TEST_F(Drawing, IsCompiledOut) {
    const AllocationCounter counter;
    draw.beginFrame();
    drawOneOfEach(Color::RED, 5);
    EXPECT_EQ(counter.allocations(), 0U);
    EXPECT_FALSE(draw.isEnabled());
    EXPECT_EQ(drawn(), Points{});
}

#else

TEST_F(Drawing, ShapesGoThroughTheCamera) {
    camera.setPosition({10, 20});
    camera.setZoom(2);
    draw.line({10, 20}, {15, 10}, Color::RED);
    EXPECT_EQ(drawn(), (Points{{400, 300}, {410, 280}}));

    draw.beginFrame();
    draw.rect({{10, 20}, {3, 4}}, Color::RED);
    const Vec2 a{400, 300}, b{406, 300}, c{406, 308}, d{400, 308};
    EXPECT_EQ(drawn(), (Points{a, b, b, c, c, d, d, a}));

    draw.beginFrame();
    draw.cross({10, 20}, 6, Color::RED);
    EXPECT_EQ(drawn(), (Points{{394, 300}, {406, 300}, {400, 294}, {400, 306}}));

    draw.beginFrame();
    draw.arrow({10, 20}, {58, 20}, Color::RED);
    const Vec2 tip{496, 300};
    EXPECT_EQ(drawn(), (Points{a, tip, tip, {484, 294}, tip, {484, 306}}));
}

TEST_F(Drawing, AnArrowOfNoLengthIsAPoint) {
    draw.arrow({5, 5}, {5, 5}, Color::RED);
    EXPECT_EQ(drawn(), Points(6, {5, 5}));
}

TEST_F(Drawing, CirclesAreClosedAndRoundAtAnyZoom) {
    const Vec2 center{400, 300};
    for (const f32 zoom : {0.2f, 1.0f, 2.5f, 10.0f, 300.0f}) {
        camera.setZoom(zoom);
        draw.beginFrame();
        draw.circle(center, 10, Color::RED);
        const Points ends = drawn();
        ASSERT_GE(ends.size(), 16U);
        f32 perimeter = 0;
        for (usize i = 0; i < ends.size(); i += 2) {
            EXPECT_NEAR(length(ends[i] - center), 10 * zoom, 0.01);
            EXPECT_NEAR(length((ends[i] + ends[i + 1]) / 2 - center), 10 * zoom, 0.5);
            EXPECT_EQ(ends[i + 1], ends[(i + 2) % ends.size()]);
            perimeter += length(ends[i + 1] - ends[i]);
        }
        EXPECT_NEAR(perimeter / (20 * zoom), 3.1, 0.05);
    }
}

TEST_F(Drawing, EverythingIsOneBatchInOrderWithItsColour) {
    drawOneOfEach(Color::RED);
    drawOneOfEach({0, 1, 0, 0.5f});
    RecordedCommands commands;
    draw.endFrame(nullptr, camera);
    draw.endFrame(&commands, camera);
    ASSERT_EQ(commands.calls, 1);
    const usize count = commands.vertices.size();
    ASSERT_GT(count, 2U * (2 + 8 + 16 + 6 + 4));
    for (usize i = 0; i < count; ++i) {
        EXPECT_EQ(commands.vertices[i].color, i < count / 2 ? 0xFF0000FFU : 0x8000FF00U);
    }
}

TEST_F(Drawing, EveryAsciiCharacterHasItsOwnGlyphInsideItsCell) {
    std::set<std::vector<f32>> glyphs;
    for (int code = '!'; code <= 0x7F; ++code) {
        const auto character = static_cast<char>(code);
        std::vector<f32> coordinates;
        for (const Vec2 end : drawnAs({character})) {
            EXPECT_TRUE(end.x > 0 && end.x < DebugDraw::kCharacterSize.x) << character;
            EXPECT_TRUE(end.y > 0 && end.y < DebugDraw::kCharacterSize.y) << character;
            coordinates.insert(coordinates.end(), {end.x, end.y});
        }
        EXPECT_FALSE(coordinates.empty()) << character;
        EXPECT_TRUE(glyphs.insert(coordinates).second) << character;
    }
}

TEST_F(Drawing, TextIsLaidOutInPixels) {
    EXPECT_EQ(drawnAs("L", {100, 50}),
              (Points{{100.5, 50.5}, {100.5, 62.5}, {100.5, 62.5}, {108.5, 62.5}}));
    EXPECT_EQ(drawnAs("\r\n \tL"), drawnAs("L", {24, 20}));
    EXPECT_EQ(drawnAs("é日L"), drawnAs("\x7F\x7FL"));
    EXPECT_EQ(drawnAs(std::string(200, ' ') + "L", {-2400, 0}), drawnAs("L"));

    const Points unzoomed = drawnAs("Mug", camera.position());
    camera.setZoom(7);
    EXPECT_EQ(drawn(), unzoomed);
}

TEST_F(Drawing, WhatCannotBeSeenIsLeftOut) {
    const f32 nan = std::numeric_limits<f32>::quiet_NaN();
    const f32 infinity = std::numeric_limits<f32>::infinity();
    for (const Vec2 away : {Vec2{-100, 5}, Vec2{900, 5}, Vec2{5, -100}, Vec2{5, 700}, Vec2{nan, 5},
                            Vec2{5, infinity}}) {
        draw.line(away, away + Vec2{1, 1}, Color::RED);
        draw.rect({away, {9, 9}}, Color::RED);
        draw.circle(away, 9, Color::RED);
        draw.text(away, "Mug", Color::RED);
        draw.arrow(away, away + Vec2{9, 9}, Color::RED);
        draw.cross(away, 9, Color::RED);
    }
    draw.line({5, 5}, {nan, 5}, Color::RED);
    draw.circle({5, 5}, infinity, Color::RED);
    draw.text({5, 5}, nullptr, Color::RED);
    draw.line({-100, 5}, {900, 5}, Color::RED);
    EXPECT_EQ(drawn(), (Points{{-100, 5}, {900, 5}}));
}

TEST_F(Drawing, DurationsRunOnTheGamesClock) {
    drawOneOfEach(Color::RED, 1.0f);
    const Points lasting = drawn();
    draw.clear();
    draw.text({5, 5}, "brief", Color::RED);
    draw.line({5, 5}, {6, 6}, Color::RED, -1.0f);
    drawOneOfEach(Color::RED, 1.0f);
    EXPECT_GT(drawn().size(), lasting.size());
    for (const f32 dt : {0.0f, 0.5f, 0.25f}) {
        draw.beginFrame(dt);
        EXPECT_EQ(drawn(), lasting);
    }
    draw.beginFrame(0.25f);
    EXPECT_EQ(drawn(), Points{});
}

TEST_F(Drawing, DurationsRunOnTheSteadyClockFromWhenTheyWereAdded) {
    draw.beginFrame();
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    const auto start = std::chrono::steady_clock::now();
    draw.line({1, 1}, {2, 2}, Color::RED, 0.02f);
    draw.line({3, 3}, {4, 4}, Color::RED, 1000.0f);
    ASSERT_TRUE(eventually([&] {
        draw.beginFrame();
        return drawn() == Points{{3, 3}, {4, 4}};
    }));
    EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(19));
}

TEST_F(Drawing, NothingIsAddedOrDrawnWhileItIsOff) {
    draw.line({1, 1}, {2, 2}, Color::RED);
    draw.setEnabled(false);
    drawOneOfEach(Color::RED);
    EXPECT_FALSE(draw.isEnabled());
    EXPECT_EQ(drawn(), Points{});
    draw.setEnabled(true);
    EXPECT_EQ(drawn(), (Points{{1, 1}, {2, 2}}));
}

TEST_F(Drawing, ThreadsAddAtOnce) {
    drawOneOfEach(Color::RED);
    const usize each = drawn().size();
    draw.clear();
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            for (int i = 0; i < 50; ++i) {
                drawOneOfEach(Color::RED);
            }
        });
    }
    drawn();
    threads.clear();
    EXPECT_EQ(drawn().size(), 200 * each);
}

TEST_F(Drawing, ASteadyFrameDoesNotAllocate) {
    RecordedCommands commands;
    const auto frame = [&] {
        draw.beginFrame();
        for (int i = 0; i < 100; ++i) {
            drawOneOfEach(Color::RED);
        }
        draw.endFrame(&commands, camera);
    };
    frame();
    const AllocationCounter counter;
    frame();
    EXPECT_EQ(counter.allocations(), 0U);
}

TEST_F(Drawing, PastTheLimitItDropsAndWarnsOnce) {
    const Debug::LogRing log;
    for (usize i = 0; i < DebugDraw::kMaxPrimitives + 5; ++i) {
        draw.line({1, 1}, {2, 2}, Color::RED);
    }
    EXPECT_EQ(drawn().size(), 2 * DebugDraw::kMaxPrimitives);
    ASSERT_EQ(log.lines().size(), 1U);
    EXPECT_TRUE(contains(log.lines()[0].message, "beginFrame"));
}

#endif

} // namespace
} // namespace Caffeine::Testing
