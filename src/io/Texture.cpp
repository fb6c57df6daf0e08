#include <caffeine/io/Texture.hpp>

#include "core/Failure.hpp"

#include <algorithm>
#include <array>

namespace Caffeine::Assets {
namespace {

struct FormatLayout {
    const char* name;
    u32 texelBytes;
    u32 blockBytes;
};

constexpr std::array<FormatLayout, 7> kFormatLayouts{{{"RGBA8", 4, 0},
                                                      {"RGB8", 3, 0},
                                                      {"BC1", 0, 8},
                                                      {"BC3", 0, 16},
                                                      {"BC7", 0, 16},
                                                      {"BC4", 0, 8},
                                                      {"BC5", 0, 16}}};

FormatLayout layoutOf(TextureFormat format) {
    const auto index = static_cast<usize>(format);
    return index < kFormatLayouts.size() ? kFormatLayouts[index] : FormatLayout{"Unknown", 0, 0};
}

u32 mipSide(u32 side, u32 level) {
    return std::max(side >> level, 1U);
}

u64 mipOffset(const Texture& texture, u32 level) {
    u64 offset = 0;
    for (u32 above = 0; above < level; ++above) {
        offset += imageBytes(texture.textureFormat(), mipSide(texture.width, above),
                             mipSide(texture.height, above));
    }
    return offset;
}

} // namespace

const char* toString(TextureFormat format) {
    return layoutOf(format).name;
}

u32 blockBytes(TextureFormat format) {
    return layoutOf(format).blockBytes;
}

u64 imageBytes(TextureFormat format, u32 width, u32 height) {
    const FormatLayout layout = layoutOf(format);
    const u64 blocks = ((u64{width} + 3) / 4) * ((u64{height} + 3) / 4);
    return u64{width} * height * layout.texelBytes + blocks * layout.blockBytes;
}

u32 fullMipCount(u32 width, u32 height) {
    return static_cast<u32>(std::bit_width(std::max(width, height)));
}

Result<Texture> Texture::view(const IO::CafView& caf) {
    CF_TRY(IO::expectType(caf.header, kType));
    return view(caf.metadataAs<TextureMetadata>(), caf.header.flags, caf.payload);
}

Result<Texture> Texture::view(const TextureMetadata& metadata, u16 flags, Bytes pixels) {
    const auto [width, height, format, mipLevels] = metadata;
    if (format >= kFormatLayouts.size()) return failure("unknown texture format {}", format);
    if (std::min(width, height) == 0 || std::max(width, height) > kMaxTextureSide) {
        return failure("a texture of {}x{}; each side must be 1 to {}", width, height,
                       kMaxTextureSide);
    }
    if (mipLevels == 0 || mipLevels > fullMipCount(width, height)) {
        return failure("a texture of {}x{} cannot have {} mips", width, height, mipLevels);
    }
    const Texture texture{width, height, format, mipLevels, pixels.data(), pixels.size(), flags};
    if (const u64 expected = mipOffset(texture, mipLevels); expected != pixels.size()) {
        return failure("the texture has {} bytes, but its mips take {}", pixels.size(), expected);
    }
    return texture;
}

MipView Texture::mip(u32 level) const {
    if (level >= mipLevels) return {};
    const u32 mipWidth = mipSide(width, level);
    const u32 mipHeight = mipSide(height, level);
    return {mipWidth,
            mipHeight,
            {pixels + mipOffset(*this, level), imageBytes(textureFormat(), mipWidth, mipHeight)}};
}

} // namespace Caffeine::Assets
