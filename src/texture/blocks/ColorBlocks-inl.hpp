// BC1, which is also the colour half of BC3.

#if defined(CF_BLOCKS_COLOR_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CF_BLOCKS_COLOR_BLOCKS_INL
#undef CF_BLOCKS_COLOR_BLOCKS_INL
#else
#define CF_BLOCKS_COLOR_BLOCKS_INL
#endif

#include "texture/blocks/LineFit-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::Blocks::HWY_NAMESPACE {

inline constexpr LineFormat kFourColors{{5, 6, 5}, ParityBits::None, 3, 3, true, kBc1And4Starts};
inline constexpr LineFormat kThreeColors{{5, 6, 5}, ParityBits::None, 2, 2, true, kBc1And4Starts};

struct ColorBlock {
    Words endpoints;
    Words indices;
};

HWY_INLINE Words pack565(const Color<3>& color) {
    return hn::ShiftLeft<8>(toByte(color[0]) & words(0xF8)) |
           hn::ShiftLeft<3>(toByte(color[1]) & words(0xFC)) | hn::ShiftRight<3>(toByte(color[2]));
}

/// The order of the endpoints tells the decoder which palette a block has.
inline ColorBlock packColorBlock(const Line<3>& line, const std::array<Words, 16>& indices,
                                 const LineFormat& format) {
    const Words lowBits = words(0x55555555);
    const Words from = pack565(line.from);
    const Words to = pack565(line.to);
    Words steps = words(0);
    CF_UNROLLED for (int at = 0; at < 16; ++at) steps |= shiftedLeft(indices[at], 2 * at);

    const bool hasFour = format.lastIndex == 3;
    const Flags swaps = hasFour ? toFloats(from) < toFloats(to) : toFloats(from) > toFloats(to);
    steps = choose(swaps, words(0x55555555U * static_cast<u32>(format.lastIndex)) - steps, steps);
    // Equal endpoints select three colours, where the last index would be transparent.
    steps = choose(toFloats(from) == toFloats(to), words(0), steps);
    // The palette is stored as first, last, then the blends.
    const Words high = hn::ShiftRight<1>(steps) & lowBits;
    const Words low = steps & lowBits;
    return {choose(swaps, to | hn::ShiftLeft<16>(from), from | hn::ShiftLeft<16>(to)),
            high | hn::ShiftLeft<1>(hasFour ? high ^ low : low)};
}

inline ColorBlock encodeOpaqueColors(const TexelWords& texels, bool mayUseThree, FitEffort effort) {
    LineFitter<1, 3> four(kFourColors);
    for (int at = 0; at < 16; ++at)
        four.texels[at] = unpackColor<3>(texels[at]);
    four.fit(effort);
    const ColorBlock block = packColorBlock(four.lines()[0], four.indices(), kFourColors);
    if (!mayUseThree) return block;

    LineFitter<1, 3> three(kThreeColors);
    three.texels = four.texels;
    three.fit({(effort.starts + 3) / 4, effort.passes, effort.exactIndices});
    const Flags isBetter = three.errors()[0] < four.errors()[0];
    const ColorBlock other = packColorBlock(three.lines()[0], three.indices(), kThreeColors);
    return {choose(isBetter, other.endpoints, block.endpoints),
            choose(isBetter, other.indices, block.indices)};
}

inline ColorBlock encodeCutOutColors(const TexelWords& texels, FitEffort effort) {
    // The transparent texels are a second subset, whose line is not used.
    LineFitter<2, 3> fitter(kThreeColors);
    Words transparent = words(0);
    for (int at = 0; at < 16; ++at) {
        const Flags isVisible = hasBit(texels[at], words(1U << 31));
        fitter.texels[at] = unpackColor<3>(texels[at]);
        fitter.members[0][at] = choose(isVisible, floats(0), floats(1));
        transparent |= choose(isVisible, words(0), words(3U << 2 * at));
    }
    fitter.fit(effort);
    const ColorBlock block = packColorBlock(fitter.lines()[0], fitter.indices(), kThreeColors);
    return {block.endpoints, block.indices | transparent};
}

inline void encodeColor(const BlockTile& tile, std::span<const u16> blocks, ColorPalette palette,
                        FitEffort effort, BlockOutput output) {
    for (usize first = 0; first < blocks.size(); first += kLanes) {
        const Batch<u16> batch(blocks, first);
        const TexelWords texels = loadTexels(tile, batch.items);
        const ColorBlock block =
            palette == ColorPalette::ThreeAndTransparent
                ? encodeCutOutColors(texels, effort)
                : encodeOpaqueColors(texels, palette == ColorPalette::ThreeOrFour, effort);
        storeBlocks(block.endpoints, block.indices, batch, output);
    }
}

} // namespace Caffeine::Tools::Blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
