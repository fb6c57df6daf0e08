// BC4, which is also each half of BC5 and the alpha half of BC3.

#if defined(CF_BLOCKS_CHANNEL_BLOCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CF_BLOCKS_CHANNEL_BLOCKS_INL
#undef CF_BLOCKS_CHANNEL_BLOCKS_INL
#else
#define CF_BLOCKS_CHANNEL_BLOCKS_INL
#endif

#include "texture/blocks/LineFit-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::Blocks::HWY_NAMESPACE {

inline constexpr LineFormat kEightValues{{8}, ParityBits::None, 7, 7, true, kBc1And4Starts};
/// The other two indices are 0 and 255.
inline constexpr LineFormat kSixValues{{8}, ParityBits::None, 5, 5, true, kBc1And4Starts};

struct ChannelBlock {
    Words low;
    Words high;
};

/// For each step along the line, the index that stores it: first, last, then the blends.
/// The order of the endpoints tells the decoder which palette a block has.
inline std::array<Words, 16> orderChannelIndices(const Line<1>& line,
                                                 const std::array<Words, 16>& steps,
                                                 const LineFormat& format, Words& endpoints) {
    const bool hasEight = format.lastIndex == 7;
    const Flags swaps = hasEight ? line.from[0] < line.to[0] : line.from[0] > line.to[0];
    const Words from = toByte(line.from[0]);
    const Words to = toByte(line.to[0]);
    endpoints = choose(swaps, to | hn::ShiftLeft<8>(from), from | hn::ShiftLeft<8>(to));
    // An octal digit for each step.
    Words table =
        choose(swaps, words(hasEight ? 002345671 : 0023451), words(hasEight ? 017654320 : 0154320));
    table = choose(line.from[0] == line.to[0], words(0), table);
    std::array<Words, 16> indices;
    for (int at = 0; at < 16; ++at) {
        indices[at] = table >> (steps[at] + steps[at] + steps[at]) & words(7);
    }
    return indices;
}

inline ChannelBlock packChannelBlock(Words endpoints, const std::array<Words, 16>& indices) {
    Words first = words(0);
    Words second = words(0);
    CF_UNROLLED for (int at = 0; at < 8; ++at) {
        first |= shiftedLeft(indices[at], 3 * at);
        second |= shiftedLeft(indices[at + 8], 3 * at);
    }
    return {endpoints | hn::ShiftLeft<16>(first),
            hn::ShiftRight<16>(first) | hn::ShiftLeft<8>(second)};
}

/// Replaces `block` where six values, with 0 and 255 beside them, have less than `error`.
inline void trySixValues(const std::array<Color<1>, 16>& values, FitEffort effort, Floats error,
                         ChannelBlock& block) {
    // The texels of 0 and 255 are a second subset, whose line is not used.
    LineFitter<2, 1> fitter(kSixValues);
    fitter.texels = values;
    for (int at = 0; at < 16; ++at) {
        const Flags isExtreme = hn::Abs(values[at][0] - floats(127.5F)) > floats(127);
        fitter.members[0][at] = choose(isExtreme, floats(1), floats(0));
    }
    fitter.fit(effort);
    const Flags isBetter = fitter.errors()[0] < error;
    Words endpoints;
    auto indices = orderChannelIndices(fitter.lines()[0], fitter.indices(), kSixValues, endpoints);
    for (int at = 0; at < 16; ++at) {
        const Words extreme = choose(values[at][0] == floats(0), words(6), words(7));
        indices[at] = choose(fitter.members[0][at] == floats(1), extreme, indices[at]);
    }
    const ChannelBlock other = packChannelBlock(endpoints, indices);
    block = {choose(isBetter, other.low, block.low), choose(isBetter, other.high, block.high)};
}

inline ChannelBlock encodeChannelValues(const TexelWords& texels, int channel, FitEffort effort) {
    LineFitter<1, 1> fitter(kEightValues);
    Floats lowest = floats(255);
    Floats highest = floats(0);
    for (int at = 0; at < 16; ++at) {
        const Floats value = channelOf(texels[at], channel);
        fitter.texels[at] = {value};
        lowest = hn::Min(lowest, value);
        highest = hn::Max(highest, value);
    }
    // Clear stays clear and opaque stays opaque, and a range of up to eight values is exact.
    const Flags hasZero = lowest == floats(0);
    const Flags hasFull = highest == floats(255);
    const Flags isNarrow = highest - lowest < floats(8);
    fitter.limits.from = choose(hn::Or(hasZero, isNarrow), lowest, floats(-1));
    fitter.limits.to = choose(hn::Or(hasFull, isNarrow), highest, floats(-1));
    fitter.fit(effort);

    Words endpoints;
    const auto indices =
        orderChannelIndices(fitter.lines()[0], fitter.indices(), kEightValues, endpoints);
    ChannelBlock block = packChannelBlock(endpoints, indices);
    const Flags mayGain = hn::AndNot(isNarrow, hn::Or(hasZero, hasFull));
    if (!hn::AllFalse(kFloats, mayGain)) {
        trySixValues(fitter.texels, effort, choose(mayGain, fitter.errors()[0], floats(0)), block);
    }
    return block;
}

inline void encodeChannel(const BlockTile& tile, std::span<const u16> blocks, int channel,
                          FitEffort effort, BlockOutput output) {
    for (usize first = 0; first < blocks.size(); first += kLanes) {
        const Batch<u16> batch(blocks, first);
        const ChannelBlock block =
            encodeChannelValues(loadTexels(tile, batch.items), channel, effort);
        storeBlocks(block.low, block.high, batch, output);
    }
}

} // namespace Caffeine::Tools::Blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
