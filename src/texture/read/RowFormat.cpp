#include "texture/read/RowFormat.hpp"

namespace Caffeine::Tools {
namespace {

void expandTexels(ByteOrder order, const u8* from, usize count, u8* rgba) {
    convertToRgba(order, from, count, rgba);
}

void expandTexels(const Palette& palette, const u8* from, usize count, u8* rgba) {
    const auto lookUp = [count, rgba, colors = palette.colors.data()](auto indexAt) {
        for (usize x = 0; x < count; ++x)
            std::memcpy(rgba + x * 4, &colors[indexAt(x)], 4);
    };
    if (palette.bits == 8) return lookUp([from](usize x) { return from[x]; });
    if (palette.bits == 16)
        return lookUp([from](usize x) { return loadUnaligned<u16>(from + x * 2); });
    lookUp([from, bits = palette.bits](usize x) {
        return (from[x * bits / 8] >> (8 - bits - x * bits % 8)) & ((1U << bits) - 1);
    });
}

void expandTexels(const ChannelMasks& format, const u8* from, usize count, u8* rgba) {
    for (usize channel = 0; channel < 4; ++channel) {
        const u32 mask = format.masks[channel];
        if (mask == 0) {
            for (usize x = 0; x < count; ++x)
                rgba[x * 4 + channel] = kOpaqueBlack[channel];
            continue;
        }
        const f64 scale = 255.0 / mask;
        const bool isShort = format.texelBytes == 2;
        for (usize x = 0; x < count; ++x) {
            const u32 texel =
                isShort ? loadUnaligned<u16>(from + x * 2) : loadUnaligned<u32>(from + x * 4);
            const auto halves = static_cast<u32>((texel & mask) * scale * 2);
            rgba[x * 4 + channel] = static_cast<u8>((halves + 1) / 2);
        }
    }
}

} // namespace

Palette Palette::greys(u32 indexBits) {
    Palette palette(indexBits);
    for (usize index = 0; index < palette.colors.size(); ++index) {
        const auto grey = static_cast<u8>(index * 255 / (palette.colors.size() - 1));
        palette.colors[index] = {grey, grey, grey, 255};
    }
    return palette;
}

void expandRow(const RowFormat& format, const u8* from, usize count, u8* rgba) {
    std::visit([&](const auto& layout) { expandTexels(layout, from, count, rgba); }, format);
}

} // namespace Caffeine::Tools
