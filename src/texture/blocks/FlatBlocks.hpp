#pragma once

// Blocks of one colour, from tables. A texel has red in its low byte.

#include <caffeine/core/Types.hpp>

#include <array>

namespace Caffeine::Tools::Blocks {

inline constexpr u64 kTransparentBc1Block = 0xFFFFFFFF00000000;

/// The nearest opaque colour that BC1 and BC3 can show.
u64 flatColorBlock(u32 texel);
/// Exact.
constexpr u64 flatChannelBlock(u8 value) {
    return u64{value} * 0x101;
}
/// Exact.
std::array<u64, 2> flatBc7Block(u32 texel);

} // namespace Caffeine::Tools::Blocks
