#include <caffeine/texture/TextureEncoder.hpp>

#include "core/Failure.hpp"

#include <algorithm>
#include <cmath>
#include <spng.h>

namespace Caffeine::Tools {
namespace {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

Image halved(const Image& image) {
    Image half = Image::allocate({std::max(image.width / 2, 1U), std::max(image.height / 2, 1U)});
    for (u32 y = 0; y < half.height; ++y) {
        for (usize x = 0; x < half.width; ++x) {
            std::memcpy(half.row(y) + x * 4, image.row(y * 2) + x * 8, 4);
        }
    }
    return half;
}

} // namespace

Result<ImageSize> readImageSize(Bytes file) {
    const PngContext png(spng_ctx_new(0), spng_ctx_free);
    spng_set_png_buffer(png.get(), file.data(), file.size());
    spng_set_image_limits(png.get(), Assets::kMaxTextureSide, Assets::kMaxTextureSide);
    spng_ihdr header{};
    if (const int code = spng_get_ihdr(png.get(), &header)) return Error{spng_strerror(code)};
    return ImageSize{header.width, header.height};
}

Result<Image> decodeImage(Bytes file) {
    const auto size = readImageSize(file);
    CF_TRY(size);
    Image image = Image::allocate(*size);
    const PngContext png(spng_ctx_new(0), spng_ctx_free);
    spng_set_png_buffer(png.get(), file.data(), file.size());
    const int code = spng_decode_image(png.get(), image.pixels.data(), image.pixels.size(),
                                       SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    if (code != 0) return Error{spng_strerror(code)};
    return image;
}

Result<Image> decodeImage(Bytes file, CookContext&) {
    return decodeImage(file);
}

Result<Buffer> encodePng(const Image& image) {
    const PngContext png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1);
    spng_ihdr header{image.width, image.height, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_set_ihdr(png.get(), &header);
    int code = spng_encode_image(png.get(), image.pixels.data(), image.pixels.size(), SPNG_FMT_PNG,
                                 SPNG_ENCODE_FINALIZE);
    if (code != 0) return Error{spng_strerror(code)};
    usize size = 0;
    const std::unique_ptr<void, decltype(&free)> file(spng_get_png_buffer(png.get(), &size, &code),
                                                      free);
    return Buffer::copyOf({static_cast<const u8*>(file.get()), size});
}

Result<Image> decodeMip(const Assets::Texture& texture, u32 level) {
    const Assets::MipView mip = texture.mip(level);
    if (mip.data.empty()) return failure("the texture has no level {}", level);
    Image image = Image::allocate({mip.width, mip.height});
    if (texture.textureFormat() == Assets::TextureFormat::RGBA8) {
        image.pixels = Buffer::copyOf(mip.data);
    } else {
        decodeBlocks(texture.textureFormat(), mip.data, mip.width, mip.height, image.pixels);
    }
    return image;
}

f64 psnr(const Image& first, const Image& second, u32 channels) {
    if (first.size() != second.size()) return 0;
    f64 sum = 0;
    for (usize at = 0; at < first.pixels.size(); ++at) {
        if (at % 4 < channels) sum += std::pow(first.pixels[at] - second.pixels[at], 2);
    }
    return 10 * std::log10(65025.0 * first.width * first.height * channels / sum);
}

std::string textureCookerVersion() {
    return fmt::format("texture 0, blocks {}", kBlockEncoderVersion);
}

u64 estimateTextureMemory(Bytes file, const TextureEncodeOptions&) {
    const auto size = readImageSize(file);
    return size ? size->texelCount() * 12 : 0;
}

Result<IO::CafContents> cookTexture(Image image, const TextureEncodeOptions& options,
                                    CookContext&) {
    const auto format = static_cast<Assets::TextureFormat>(options.format);
    const bool isBlocks = Assets::blockBytes(format) != 0;
    if (!isBlocks && format != Assets::TextureFormat::RGBA8) return failure("unsupported format");
    const u32 levels =
        options.generateMipmaps ? Assets::fullMipCount(image.width, image.height) : 1;
    IO::CafContents contents;
    contents.flags = levels > 1 ? Assets::kCafMipmaps : 0;
    if (options.usage == TextureUsage::Color) contents.flags |= Assets::kCafSrgb;
    contents.setMetadata(
        Assets::TextureMetadata{image.width, image.height, static_cast<u32>(format), levels});
    std::vector<u8> payload;
    for (u32 level = 0; level < levels; ++level, image = halved(image)) {
        Buffer stored = Buffer::copyOf(image.pixels);
        if (isBlocks) {
            stored = Buffer(Assets::imageBytes(format, image.width, image.height));
            encodeBlocks(format, options.quality, image.pixels, image.width, image.height, stored);
        }
        payload.insert(payload.end(), stored.begin(), stored.end());
    }
    contents.payload = Buffer::copyOf(payload);
    return contents;
}

Result<IO::CafContents> cookTexture(Bytes file, const TextureEncodeOptions& options,
                                    CookContext& context) {
    auto image = decodeImage(file, context);
    CF_TRY(image);
    return cookTexture(std::move(*image), options, context);
}

} // namespace Caffeine::Tools
