#include <caffeine/texture/BlockCodec.hpp>

#include "texture/blocks/BlockDecoders.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace Caffeine::Tools {
namespace {

void checkBlockSpans(Assets::TextureFormat format, u32 width, u32 height, Bytes rgba,
                     Bytes blocks) {
    if (Assets::blockBytes(format) == 0) {
        throw std::invalid_argument(std::string(toString(format)) + " is not a block format");
    }
    if (rgba.size() / 4 < u64{width} * height) {
        throw std::invalid_argument("the span of texels is too short for the image");
    }
    if (blocks.size() < Assets::imageBytes(format, width, height)) {
        throw std::invalid_argument("the span of blocks is too short for the image");
    }
}

using Blocks::BlockTexels;
using Blocks::Texel;

int texelDistance(const Texel& a, const Texel& b) {
    int sum = 0;
    for (usize c = 0; c < 4; ++c)
        sum += (a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

std::pair<Texel, Texel> farthestTexels(const BlockTexels& texels) {
    const auto farthestFrom = [&](const Texel& from) {
        return *std::max_element(texels.begin(), texels.end(), [&](auto& a, auto& b) {
            return texelDistance(a, from) < texelDistance(b, from);
        });
    };
    const Texel first = farthestFrom(texels[0]);
    return {farthestFrom(first), first};
}

u64 stepAlong(const Texel& texel, const Texel& from, const Texel& to, int steps) {
    const int length = std::max(texelDistance(from, to), 1);
    int along = 0;
    for (usize c = 0; c < 4; ++c)
        along += (texel[c] - from[c]) * (to[c] - from[c]);
    return std::clamp((along * steps + length / 2) / length, 0, steps);
}

u64 encodeColorBlock(BlockTexels texels, bool keepsAlpha) {
    u32 clear = 0;
    Texel visible{};
    for (usize at = 0; at < 16; ++at) {
        const bool isClear = keepsAlpha && texels[at][3] < 128;
        texels[at][3] = 0;
        if (isClear) clear |= 1U << at;
        if (!isClear) visible = texels[at];
    }
    for (usize at = 0; at < 16; ++at) {
        if (clear >> at & 1) texels[at] = visible;
    }
    const auto pack = [](const Texel& t) -> u64 {
        return (t[0] * 31 + 127) / 255 << 11 | (t[1] * 63 + 127) / 255 << 5 |
               (t[2] * 31 + 127) / 255;
    };
    auto [from, to] = farthestTexels(texels);
    if ((pack(from) < pack(to)) == (clear == 0)) std::swap(from, to);
    u64 block = pack(from) | pack(to) << 16;
    for (usize at = 0; at < 16; ++at) {
        const bool hasThree = clear != 0 || pack(from) == pack(to);
        const u64 step = stepAlong(texels[at], from, to, hasThree ? 2 : 3);
        const u64 index = (hasThree ? 0b011000U : 0b01111000U) >> 2 * step & 3;
        block |= (clear >> at & 1 ? 3 : index) << (32 + 2 * at);
    }
    return block;
}

u64 encodeChannelBlock(BlockTexels texels, usize channel) {
    for (Texel& texel : texels)
        texel = {texel[channel]};
    const auto [low, high] = std::minmax_element(texels.begin(), texels.end());
    u64 block = u64{(*high)[0]} | u64{(*low)[0]} << 8;
    for (usize at = 0; at < 16; ++at) {
        block |= (u64{017654320} >> 3 * stepAlong(texels[at], *high, *low, 7) & 7) << (16 + 3 * at);
    }
    return block;
}

std::array<u64, 2> encodeMode6Block(const BlockTexels& texels) {
    auto [from, to] = farthestTexels(texels);
    if (stepAlong(texels[0], from, to, 15) > 7) std::swap(from, to);
    u64 low = 64 | u64{from[3]} << 63;
    u64 high = to[3] & 1U;
    for (usize c = 0; c < 4; ++c)
        low |= (u64{from[c]} >> 1 | u64{to[c]} >> 1 << 7) << (7 + 14 * c);
    high |= std::min<u64>(stepAlong(texels[0], from, to, 15), 7) << 1;
    for (usize at = 1; at < 16; ++at)
        high |= stepAlong(texels[at], from, to, 15) << 4 * at;
    return {low, high};
}

std::array<u64, 2> encodeBlock(Assets::TextureFormat format, const BlockTexels& texels) {
    using enum Assets::TextureFormat;
    if (format == BC7) return encodeMode6Block(texels);
    if (format == BC1) return {encodeColorBlock(texels, true)};
    if (format == BC3) return {encodeChannelBlock(texels, 3), encodeColorBlock(texels, false)};
    return {encodeChannelBlock(texels, 0), encodeChannelBlock(texels, 1)};
}

} // namespace

void encodeBlocks(Assets::TextureFormat format, TextureQuality, Bytes rgba, u32 width, u32 height,
                  std::span<u8> blocks) {
    checkBlockSpans(format, width, height, rgba, blocks);
    const usize stride = Assets::blockBytes(format);
    u8* block = blocks.data();
    for (usize top = 0; top < height; top += 4) {
        for (usize left = 0; left < width; left += 4, block += stride) {
            BlockTexels texels;
            for (usize at = 0; at < 16; ++at) {
                const usize x = std::min<usize>(left + at % 4, width - 1);
                const usize y = std::min<usize>(top + at / 4, height - 1);
                std::memcpy(&texels[at], &rgba[(y * width + x) * 4], 4);
            }
            std::memcpy(block, encodeBlock(format, texels).data(), stride);
        }
    }
}

void decodeBlocks(Assets::TextureFormat format, Bytes blocks, u32 width, u32 height,
                  std::span<u8> rgba) {
    checkBlockSpans(format, width, height, rgba, blocks);
    const usize stride = Assets::blockBytes(format);
    const u8* block = blocks.data();
    for (usize top = 0; top < height; top += 4) {
        const usize rows = std::min<usize>(height - top, 4);
        for (usize left = 0; left < width; left += 4, block += stride) {
            const Blocks::BlockTexels texels = Blocks::decodeBlock(format, block);
            const usize columns = std::min<usize>(width - left, 4);
            for (usize row = 0; row < rows; ++row) {
                std::memcpy(&rgba[((top + row) * width + left) * 4], &texels[row * 4], columns * 4);
            }
        }
    }
}

} // namespace Caffeine::Tools
