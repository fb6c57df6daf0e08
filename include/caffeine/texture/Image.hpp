#pragma once

#include <caffeine/cook/CookContext.hpp>
#include <caffeine/io/Texture.hpp>

// Any number of threads may call these functions at once.
namespace Caffeine::Tools {

struct ImageSize {
    u32 width = 0;
    u32 height = 0;

    usize texelCount() const { return usize{width} * height; }
    friend bool operator==(const ImageSize&, const ImageSize&) = default;
};

/// RGBA8 texels that it owns: top row first, tightly packed.
struct Image {
    u32 width = 0;
    u32 height = 0;
    Buffer pixels;

    /// An image whose texels are yet to be written.
    static Image allocate(ImageSize size) {
        return {size.width, size.height, Buffer(size.texelCount() * 4)};
    }
    Image clone() const { return {width, height, Buffer::copyOf(pixels)}; }

    ImageSize size() const { return {width, height}; }
    usize rowBytes() const { return usize{width} * 4; }
    u8* row(usize y) { return pixels.data() + y * rowBytes(); }
    const u8* row(usize y) const { return pixels.data() + y * rowBytes(); }
};

/// The size that an image file states, from its header alone and before any EXIF rotation. Fails
/// for a side over Assets::kMaxTextureSide.
Result<ImageSize> readImageSize(Bytes file);

/// Decodes a PNG, JPEG, WebP, BMP or TGA file, told apart by content, the right way up and with
/// straight alpha. Of `context` it uses only the jobs and the diagnostics.
Result<Image> decodeImage(Bytes file, CookContext& context);
Result<Image> decodeImage(Bytes file);

/// One level of a cooked texture as a GPU samples it: a channel that the format lacks is 0, or 255
/// for alpha.
Result<Image> decodeMip(const Assets::Texture& texture, u32 level = 0);

/// The bytes of a PNG file with exactly these texels.
Result<Buffer> encodePng(const Image& image);

/// Peak signal-to-noise ratio in dB over the first `channels` of R, G, B and A, equally weighted.
/// Infinite if those are identical, and 0 if the sizes differ.
f64 psnr(const Image& first, const Image& second, u32 channels = 3);

} // namespace Caffeine::Tools
