#pragma once

#include <caffeine/io/Texture.hpp>

#include <array>

namespace Caffeine::Tools::Blocks {

using Texel = std::array<u8, 4>;
/// Row by row.
using BlockTexels = std::array<Texel, 16>;

/// `block` holds Assets::blockBytes(format) bytes.
BlockTexels decodeBlock(Assets::TextureFormat format, const u8* block);

} // namespace Caffeine::Tools::Blocks
