#pragma once

#include <caffeine/core/Buffer.hpp>

// Vectorised passes over runs of texels. Source and destination do not overlap.
namespace Caffeine::Tools {

/// The bytes of one texel, in memory order.
enum class ByteOrder : u8 { GreyAlpha, Rgb, Bgr, Rgba, Bgra };

void convertToRgba(ByteOrder order, const u8* from, usize count, u8* rgba);
void convertToRgb(const u8* rgba, usize count, u8* rgb);

enum class AlphaKind : u8 {
    Opaque,  ///< Only 255.
    Empty,   ///< Only 0.
    Cutout,  ///< Both 0 and 255, and nothing else.
    Partial, ///< Something between.
};

AlphaKind classifyAlpha(Bytes rgba);

/// Sets every alpha to 255.
void makeOpaque(std::span<u8> rgba);

} // namespace Caffeine::Tools
