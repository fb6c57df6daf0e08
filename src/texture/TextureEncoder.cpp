#include <caffeine/texture/TextureEncoder.hpp>

#include "texture/MipChain.hpp"
#include "texture/read/Readers.hpp"
#include "texture/read/RowFormat.hpp"

namespace Caffeine::Tools {
namespace {

RowFormat rowFormatWithChannels(u32 channels) {
    if (channels == 1) return Palette::greys(8);
    if (channels == 2) return ByteOrder::GreyAlpha;
    return channels == 3 ? ByteOrder::Rgb : ByteOrder::Rgba;
}

Assets::MipLevel levelWithChannels(const Image& image, u32 channels) {
    Assets::MipLevel level{image.width, image.height,
                           std::vector<u8>(image.size().texelCount() * channels)};
    const u8* texel = image.pixels.data();
    for (usize at = 0; at < level.data.size(); at += channels, texel += 4) {
        std::copy_n(texel, channels, &level.data[at]);
        if (channels == 2) level.data[at + 1] = texel[3];
    }
    return level;
}

} // namespace

ConversionResult TextureEncoder::encode(std::string_view inputPath, std::string_view outputPath,
                                        const TextureEncodeOptions& opts) {
    return cookFile(TextureCooker(opts), inputPath, outputPath);
}

std::vector<Assets::MipLevel> TextureEncoder::generateMipmaps(const u8* pixels, u32 width,
                                                              u32 height, u32 channels) {
    if (!pixels || channels < 1 || channels > 4 || !checkImageSize({width, height})) return {};
    Image image = Image::allocate({width, height});
    expandRow(rowFormatWithChannels(channels), pixels, image.size().texelCount(),
              image.pixels.data());
    const AlphaKind alpha = classifyAlpha(image.pixels);
    MipChain chain(std::move(image), alpha, {}, nullptr);
    std::vector<Assets::MipLevel> levels(chain.levelCount());
    for (Assets::MipLevel& level : levels)
        level = levelWithChannels(chain.next(), channels);
    return levels;
}

} // namespace Caffeine::Tools
