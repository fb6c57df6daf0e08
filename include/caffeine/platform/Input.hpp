#pragma once

#include <caffeine/core/Math.hpp>

#include <string>
#include <variant>

namespace Caffeine::Platform {

// clang-format off
/// A key by its place on a US keyboard. The values are USB HID usages, and a key without a name
/// here arrives as its usage too.
enum class Key : u16 {
    A = 4, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
    Enter, Escape, Backspace, Tab, Space,
    F1 = 58, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Insert = 73, Home, PageUp, Delete, End, PageDown, Right, Left, Down, Up,
    KeypadEnter = 88,
    LeftControl = 224, LeftShift, LeftAlt, LeftSuper,
    RightControl, RightShift, RightAlt, RightSuper,
};
// clang-format on

/// Every Key is below this.
inline constexpr usize kKeyCount = 512;

enum class MouseButton : u8 { Left, Right, Middle };

/// The user closed the window, or interrupted the program.
struct CloseRequested {};

/// Not repeated while a key is held.
struct KeyChanged {
    Key key;
    bool down;
};

struct TextTyped {
    std::string text; ///< UTF-8.
};

struct MouseMoved {
    Vec2 position; ///< Pixels from the window's top left corner.
};

struct MouseButtonChanged {
    MouseButton button;
    bool down;
};

struct WheelTurned {
    Vec2 steps; ///< Positive to the right, and away from the user.
};

using InputEvent = std::variant<CloseRequested, KeyChanged, TextTyped, MouseMoved,
                                MouseButtonChanged, WheelTurned>;

} // namespace Caffeine::Platform
