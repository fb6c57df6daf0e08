#pragma once

#include "texture/Texels.hpp"

#include <array>
#include <variant>
#include <vector>

namespace Caffeine::Tools {

using Texel = std::array<u8, 4>;

inline constexpr Texel kOpaqueBlack{0, 0, 0, 255};

/// Indices of 1, 2, 4 or 8 bits, the leftmost in a byte's high bits, or of 16 in little-endian.
struct Palette {
    /// Has a colour for every index, black at first.
    explicit Palette(u32 indexBits) : bits(indexBits), colors(usize{1} << bits, kOpaqueBlack) {}
    /// Even steps from black to white.
    static Palette greys(u32 indexBits);

    u32 bits;
    std::vector<Texel> colors;
};

/// Little-endian texels of 2 or 4 bytes, with a run of bits for each of R, G, B and A. A channel
/// with no bits is 0, or 255 for alpha.
struct ChannelMasks {
    u32 texelBytes;
    std::array<u32, 4> masks;
};

/// How a file stores a row of texels.
using RowFormat = std::variant<ByteOrder, Palette, ChannelMasks>;

/// Converts `count` texels to RGBA8.
void expandRow(const RowFormat& format, const u8* from, usize count, u8* rgba);

} // namespace Caffeine::Tools
