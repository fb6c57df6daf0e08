#pragma once

#include <caffeine/core/Types.hpp>

namespace Caffeine {

/// An sRGB colour with straight alpha, each channel from 0 to 1.
struct Color {
    f32 r = 0.0f;
    f32 g = 0.0f;
    f32 b = 0.0f;
    f32 a = 1.0f;

    static const Color WHITE, BLACK, RED, GREEN, BLUE, YELLOW, CYAN, MAGENTA;

    /// Eight bits a channel, red in the lowest byte. Values outside 0 to 1 are clamped; NaN is 0.
    constexpr u32 packed() const {
        constexpr auto byte = [](f32 v) {
            return v > 0.0f ? (v < 1.0f ? static_cast<u32>(v * 510.0f + 1.0f) / 2 : 255U) : 0U;
        };
        return byte(r) | byte(g) << 8 | byte(b) << 16 | byte(a) << 24;
    }
    friend constexpr bool operator==(const Color&, const Color&) = default;
};

inline constexpr Color Color::WHITE{1, 1, 1};
inline constexpr Color Color::BLACK{0, 0, 0};
inline constexpr Color Color::RED{1, 0, 0};
inline constexpr Color Color::GREEN{0, 1, 0};
inline constexpr Color Color::BLUE{0, 0, 1};
inline constexpr Color Color::YELLOW{1, 1, 0};
inline constexpr Color Color::CYAN{0, 1, 1};
inline constexpr Color Color::MAGENTA{1, 0, 1};

} // namespace Caffeine
