#include "texture/Levels.hpp"

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "core/Failure.hpp"
#include "texture/Texels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <numeric>

namespace Caffeine::Tools {
namespace {

/// Enough blocks to fill the encoders' lanes, and few enough that threads finish together.
constexpr usize kTexelsPerStrip = usize{1} << 16;

/// Whole rows of blocks.
struct LevelStrip {
    Bytes texels;
    u32 rows;
    usize storedOffset;
    usize storedSize;
};

template <typename Body>
void forEachStrip(const Image& image, Assets::TextureFormat format, Threading::JobSystem* jobs,
                  const Body& body) {
    const usize rowsPerStrip = alignUp(kTexelsPerStrip / image.width, 4);
    Threading::parallelFor(jobs, image.height, rowsPerStrip, [&](usize begin, usize end) {
        const auto rows = static_cast<u32>(end - begin);
        body(LevelStrip{{image.row(begin), rows * image.rowBytes()},
                        rows,
                        Assets::imageBytes(format, image.width, static_cast<u32>(begin)),
                        Assets::imageBytes(format, image.width, rows)});
    });
}

Image decodeStored(Assets::TextureFormat format, Bytes stored, ImageSize size) {
    Image image = Image::allocate(size);
    if (Assets::blockBytes(format) != 0) {
        decodeBlocks(format, stored, size.width, size.height, image.pixels);
    } else {
        convertToRgba(format == Assets::TextureFormat::RGB8 ? ByteOrder::Rgb : ByteOrder::Rgba,
                      stored.data(), size.texelCount(), image.pixels.data());
    }
    return image;
}

/// Summed squares of differences, for each channel.
using ChannelErrors = std::array<u64, 4>;

ChannelErrors channelErrors(Bytes first, Bytes second) {
    u64 red = 0, green = 0, blue = 0, alpha = 0;
    const auto squared = [&](usize at) {
        return (first[at] - second[at]) * (first[at] - second[at]);
    };
    for (usize at = 0; at < first.size(); at += 4) {
        red += squared(at);
        green += squared(at + 1);
        blue += squared(at + 2);
        alpha += squared(at + 3);
    }
    return {red, green, blue, alpha};
}

f64 psnrOfErrors(const ChannelErrors& errors, u32 channels, ImageSize size) {
    const u64 sum = std::accumulate(errors.begin(), errors.begin() + channels, u64{0});
    if (sum == 0) return std::numeric_limits<f64>::infinity();
    return 10 *
           std::log10(255.0 * 255 * channels * size.width * size.height / static_cast<f64>(sum));
}

} // namespace

void encodeLevel(const Image& image, Assets::TextureFormat format, TextureQuality quality,
                 std::span<u8> stored, Threading::JobSystem* jobs) {
    const Debug::ProfileScope scope("texture encode");
    forEachStrip(image, format, jobs, [&](const LevelStrip& strip) {
        const std::span<u8> to = stored.subspan(strip.storedOffset, strip.storedSize);
        if (format == Assets::TextureFormat::RGBA8) {
            std::copy(strip.texels.begin(), strip.texels.end(), to.begin());
        } else if (format == Assets::TextureFormat::RGB8) {
            convertToRgb(strip.texels.data(), strip.texels.size() / 4, to.data());
        } else {
            encodeBlocks(format, quality, strip.texels, image.width, strip.rows, to);
        }
    });
}

f64 storedPsnr(const Image& image, Assets::TextureFormat format, Bytes stored,
               Threading::JobSystem* jobs) {
    const Debug::ProfileScope scope("texture measure");
    ChannelErrors total{};
    std::mutex totalMutex;
    forEachStrip(image, format, jobs, [&](const LevelStrip& strip) {
        const Image decoded =
            decodeStored(format, stored.subspan(strip.storedOffset, strip.storedSize),
                         {image.width, strip.rows});
        const ChannelErrors errors = channelErrors(strip.texels, decoded.pixels);
        const std::scoped_lock lock(totalMutex);
        std::transform(total.begin(), total.end(), errors.begin(), total.begin(), std::plus());
    });
    return std::min(psnrOfErrors(total, 3, image.size()), psnrOfErrors(total, 4, image.size()));
}

Result<Image> decodeMip(const Assets::Texture& texture, u32 level) {
    const Assets::MipView mip = texture.mip(level);
    if (mip.data.empty()) return failure("the texture has no level {}", level);
    return decodeStored(texture.textureFormat(), mip.data, {mip.width, mip.height});
}

f64 psnr(const Image& first, const Image& second, u32 channels) {
    if (first.size() != second.size()) return 0;
    return psnrOfErrors(channelErrors(first.pixels, second.pixels), std::min(channels, 4U),
                        first.size());
}

} // namespace Caffeine::Tools
