#pragma once

#include <caffeine/io/Caf.hpp>

namespace Caffeine::Assets {

/// The values are those stored in a .caf file.
enum class TextureFormat : u32 { RGBA8, RGB8, BC1, BC3, BC7, BC4, BC5 };

const char* toString(TextureFormat format);
/// Bytes in a 4x4 block, or 0 for a format that stores single texels.
u32 blockBytes(TextureFormat format);
/// Bytes in one tightly packed image.
u64 imageBytes(TextureFormat format, u32 width, u32 height);
/// Levels in a chain that ends at 1x1.
u32 fullMipCount(u32 width, u32 height);

inline constexpr u32 kMaxTextureSide = 16384;

struct TextureMetadata {
    u32 width;
    u32 height;
    u32 format;
    u32 mipLevels;
};

/// One level of a texture, with pixels of its own.
struct MipLevel {
    u32 width = 0;
    u32 height = 0;
    std::vector<u8> data;
};

/// One level of a loaded texture.
struct MipView {
    u32 width = 0;
    u32 height = 0;
    Bytes data;
};

/// A view of a cooked texture: its mips, largest first, top row first, tightly packed.
struct Texture {
    u32 width;
    u32 height;
    u32 format; ///< A TextureFormat.
    u32 mipLevels;
    const u8* pixels;
    u64 pixelDataSize;
    u16 flags = 0; ///< The kCaf flags.

    static constexpr AssetType kType = AssetType::Texture;
    /// Checks every size, so that mip() stays inside the payload.
    static Result<Texture> view(const IO::CafView& caf);
    static Result<Texture> view(const TextureMetadata& metadata, u16 flags, Bytes pixels);

    TextureFormat textureFormat() const { return static_cast<TextureFormat>(format); }
    bool isSrgb() const { return (flags & kCafSrgb) != 0; }
    bool isPremultiplied() const { return (flags & kCafPremultiplied) != 0; }
    /// An empty view for a level that the texture does not have.
    MipView mip(u32 level) const;
};

} // namespace Caffeine::Assets
