#pragma once

// BC1, BC3, BC4, BC5 and BC7. These functions keep no state and start no threads: any thread may
// call them, on memory that the caller owns.

#include <caffeine/io/Texture.hpp>

#include <span>

namespace Caffeine::Tools {

enum class TextureQuality : u8 { Fast, Balanced, Best };

/// Rises whenever the same texels may encode to different bytes.
inline constexpr u32 kBlockEncoderVersion = 3;

/// Compresses tightly packed RGBA8 of any size; edge blocks repeat the edge texels. `blocks` takes
/// Assets::imageBytes(format, width, height).
///
/// A block's bytes depend only on its own texels, so an image may be encoded in strips whose
/// heights are multiples of 4. BC1 makes texels with alpha below 128 transparent black. BC4 stores
/// red, and BC5 red and green.
///
/// Throws std::invalid_argument if the format has no blocks or a span is too short.
void encodeBlocks(Assets::TextureFormat format, TextureQuality quality, Bytes rgba, u32 width,
                  u32 height, std::span<u8> blocks);

/// The inverse of encodeBlocks(), for blocks from any encoder. As on a GPU, BC4 gives
/// (red, 0, 0, 255) and BC5 (red, green, 0, 255).
void decodeBlocks(Assets::TextureFormat format, Bytes blocks, u32 width, u32 height,
                  std::span<u8> rgba);

} // namespace Caffeine::Tools
