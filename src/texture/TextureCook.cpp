#include <caffeine/texture/TextureEncoder.hpp>

#include "cook/OptionCheck.hpp"
#include "core/Failure.hpp"
#include "texture/AutoFormat.hpp"
#include "texture/Levels.hpp"
#include "texture/MipChain.hpp"
#include "texture/Rows.hpp"
#include "texture/filter/Alpha.hpp"
#include "texture/read/Readers.hpp"

#include <zstd.h>

namespace Caffeine::Tools {
namespace {

using RequestedFormat = TextureEncodeOptions::Format;

/// Rises whenever a change outside the block encoders may give other bytes.
constexpr u32 kTextureCookerRevision = 2;

/// The largest one, for Auto.
Assets::TextureFormat storedFormatOf(RequestedFormat format) {
    static_assert(static_cast<u32>(RequestedFormat::BC5) ==
                  static_cast<u32>(Assets::TextureFormat::BC5));
    return format == RequestedFormat::Auto ? Assets::TextureFormat::RGBA8
                                           : static_cast<Assets::TextureFormat>(format);
}

/// `options` without what the format or the usage rules out.
TextureEncodeOptions applicableOptions(TextureEncodeOptions options) {
    const bool lacksSrgb =
        options.format == RequestedFormat::BC4 || options.format == RequestedFormat::BC5;
    if (lacksSrgb && options.usage == TextureUsage::Color) options.usage = TextureUsage::Data;
    const bool lacksAlpha = lacksSrgb || options.format == RequestedFormat::RGB8;
    if (lacksAlpha || options.usage == TextureUsage::Normal) options.premultiplyAlpha = false;
    return options;
}

/// The kind of alpha that the mips are to have, with a warning for what the format loses.
AlphaKind keptAlpha(const Image& image, const TextureEncodeOptions& options, CookContext& context) {
    const AlphaKind alpha = alphaKindOf(image, context.jobs);
    if (alpha == AlphaKind::Opaque) return alpha;
    if (options.format == RequestedFormat::RGB8 || options.format == RequestedFormat::BC4 ||
        options.format == RequestedFormat::BC5) {
        context.warn(fmt::format("{} has no alpha, so the image's transparency is lost",
                                 Assets::toString(storedFormatOf(options.format))));
        return AlphaKind::Opaque;
    }
    if (options.format == RequestedFormat::BC1 && alpha == AlphaKind::Partial &&
        options.alphaCoverage == 0) {
        context.warn(
            "BC1 keeps one bit of alpha, so partial transparency is lost; BC3 and BC7 keep it");
    }
    return alpha;
}

void flipRows(Image& image, Threading::JobSystem* jobs) {
    forEachRow(jobs, {image.width, image.height / 2}, [&](usize y) {
        std::swap_ranges(image.row(y), image.row(y + 1), image.row(image.height - 1 - y));
    });
}

usize chainBytes(Assets::TextureFormat format, ImageSize top, u32 levelCount) {
    usize total = 0;
    for (u32 level = 0; level < levelCount; ++level) {
        const ImageSize size = mipSize(top, level);
        total += Assets::imageBytes(format, size.width, size.height);
    }
    return total;
}

/// Stores `top` and every level that `chain` has left.
Buffer storeChain(Image top, MipChain& chain, const FormatChoice& choice, TextureQuality quality,
                  Threading::JobSystem* jobs) {
    if (choice.format == Assets::TextureFormat::RGBA8 && chain.levelCount() == 1) {
        return std::move(top.pixels);
    }
    Buffer payload(chainBytes(choice.format, top.size(), chain.levelCount()));
    std::span<u8> rest = payload;
    Image image = std::move(top);
    for (u32 level = 0; level < chain.levelCount(); ++level) {
        if (level != 0) image = chain.next();
        const usize size = Assets::imageBytes(choice.format, image.width, image.height);
        if (level == 0 && !choice.stored.empty()) {
            std::copy(choice.stored.begin(), choice.stored.end(), rest.begin());
        } else {
            encodeLevel(image, choice.format, quality, rest.first(size), jobs);
        }
        rest = rest.subspan(size);
        image = {};
    }
    return payload;
}

u16 textureFlags(const TextureEncodeOptions& options, u32 levelCount) {
    u16 flags = 0;
    if (options.compress) flags |= Assets::kCafCompressed;
    if (levelCount > 1) flags |= Assets::kCafMipmaps;
    if (isSrgbTexture(options)) flags |= Assets::kCafSrgb;
    if (options.premultiplyAlpha) flags |= Assets::kCafPremultiplied;
    return flags;
}

} // namespace

std::string textureCookerVersion() {
    return fmt::format("texture {}, blocks {}, libjpeg-turbo {}, libwebp {:x}, zstd {}",
                       kTextureCookerRevision, kBlockEncoderVersion, jpegLibraryVersion(),
                       webpLibraryVersion(), ZSTD_versionNumber());
}

u64 estimateTextureMemory(Bytes file, const TextureEncodeOptions& options) {
    // The image takes 4. A decoder's workspace, or the filter's first two levels, takes up to 7.
    constexpr u64 kWorkingBytesPerTexel = 11;
    const auto source = readImageSize(file);
    if (!source) return 0;
    const ImageSize top = cookedSize(*source, options);
    const u64 payload =
        chainBytes(storedFormatOf(options.format), top, cookedLevelCount(top, options));
    return file.size() + source->texelCount() * kWorkingBytesPerTexel + payload;
}

Result<IO::CafContents> cookTexture(Image image, const TextureEncodeOptions& options,
                                    CookContext& context) {
    TextureEncodeOptions checked = options;
    CF_TRY(checkOptions(textureOptions(checked)));
    CF_TRY(checkImage(image));
    const TextureEncodeOptions applied = applicableOptions(options);
    if (applied.flipVertically) flipRows(image, context.jobs);
    const AlphaKind alpha = keptAlpha(image, applied, context);

    MipChain chain(std::move(image), alpha, applied, context.jobs);
    if (applied.format == RequestedFormat::BC1) chain.keepOneBitOfAlpha();
    Image top = chain.next();
    const FormatChoice choice = applied.format == RequestedFormat::Auto
                                    ? chooseFormat(top, applied, context)
                                    : FormatChoice{storedFormatOf(applied.format), {}};
    if (choice.format == Assets::TextureFormat::BC1) chain.keepOneBitOfAlpha();
    if (Assets::blockBytes(choice.format) != 0 && (top.width % 4 != 0 || top.height % 4 != 0)) {
        context.note(fmt::format("{}x{} is not a multiple of 4, so Direct3D 12 may refuse it as {}",
                                 top.width, top.height, Assets::toString(choice.format)));
    }

    IO::CafContents contents{Assets::AssetType::Texture, textureFlags(applied, chain.levelCount())};
    contents.setMetadata(Assets::TextureMetadata{
        top.width, top.height, static_cast<u32>(choice.format), chain.levelCount()});
    contents.payload = storeChain(std::move(top), chain, choice, applied.quality, context.jobs);
    return contents;
}

Result<IO::CafContents> cookTexture(Bytes file, const TextureEncodeOptions& options,
                                    CookContext& context) {
    auto image = decodeImage(file, context);
    CF_TRY(image);
    if (applicableOptions(options).usage == TextureUsage::Color) warnUnlessSrgb(file, context);
    return cookTexture(std::move(*image), options, context);
}

} // namespace Caffeine::Tools
