#include "texture/AutoFormat.hpp"

#include "texture/Levels.hpp"
#include "texture/filter/Alpha.hpp"

#include <fmt/core.h>

#include <cmath>

namespace Caffeine::Tools {
namespace {

bool isChannelZero(const Image& image, usize channel) {
    for (usize at = channel; at < image.pixels.size(); at += 4) {
        if (image.pixels[at] != 0) return false;
    }
    return true;
}

/// The block formats that can hold every channel in use: smallest first, then likeliest to be best.
std::vector<Assets::TextureFormat> blockCandidates(const Image& image, AlphaKind alpha,
                                                   TextureUsage usage) {
    using Assets::TextureFormat;
    // BC4 and BC5 have no sRGB form, and sample as 0 in the channels that they lack.
    const bool fitsBc5 =
        usage == TextureUsage::Data && alpha == AlphaKind::Opaque && isChannelZero(image, 2);
    std::vector<TextureFormat> formats;
    if (fitsBc5 && isChannelZero(image, 1)) formats.push_back(TextureFormat::BC4);
    if (alpha != AlphaKind::Partial) formats.push_back(TextureFormat::BC1);
    if (fitsBc5) formats.push_back(TextureFormat::BC5);
    formats.push_back(TextureFormat::BC7);
    if (alpha != AlphaKind::Opaque) formats.push_back(TextureFormat::BC3);
    return formats;
}

} // namespace

FormatChoice chooseFormat(const Image& image, const TextureEncodeOptions& options,
                          CookContext& context) {
    const AlphaKind alpha = alphaKindOf(image, context.jobs);
    const auto exact =
        alpha == AlphaKind::Opaque ? Assets::TextureFormat::RGB8 : Assets::TextureFormat::RGBA8;
    const auto bytesIn = [&](Assets::TextureFormat format) {
        return Assets::imageBytes(format, image.width, image.height);
    };
    for (const Assets::TextureFormat format : blockCandidates(image, alpha, options.usage)) {
        if (bytesIn(format) >= bytesIn(exact)) break;
        Buffer stored(bytesIn(format));
        encodeLevel(image, format, options.quality, stored, context.jobs);
        const f64 decibels = storedPsnr(image, format, stored, context.jobs);
        if (decibels < options.minPsnr) continue;
        context.note(fmt::format("auto format: {}, PSNR {:.2f} dB{}", Assets::toString(format),
                                 decibels, std::isinf(decibels) ? " (lossless)" : ""));
        return {format, std::move(stored)};
    }
    context.note(
        fmt::format("auto format: {}, PSNR inf dB (lossless), as no smaller one reaches {} dB",
                    Assets::toString(exact), options.minPsnr));
    return {exact, {}};
}

} // namespace Caffeine::Tools
