#pragma once

#include <caffeine/platform/Window.hpp>

#include <imgui.h>

#include <deque>

// All that differs between the versions of ImGui's input is here.
namespace Caffeine::Studio {

/// Readies the current context for feedInput. `window` may be null.
void connectInput(Platform::Window* window);

/// Gives the current context one frame's worth of `events`. The rest stay, so that a press and a
/// release which came within one frame are both seen.
void feedInput(std::deque<Platform::InputEvent>& events);

bool isKeyPressed(ImGuiKey key);

} // namespace Caffeine::Studio
