#pragma once

#include <caffeine/core/Buffer.hpp>

#include <array>
#include <memory>

namespace Caffeine::Tools::Blocks {

/// The most blocks that are encoded together: enough to fill the lanes of every BC7 mode's queue,
/// and few enough to stay in the second-level cache.
inline constexpr usize kTileBlocks = 1024;

/// Row by row, with red in each texel's low byte.
using PackedTexels = std::array<u32, 16>;

/// The bits that are set in all of a block's texels, and in any of them.
struct TexelBits {
    u32 inAll;
    u32 inAny;

    bool isFlat(u32 channelMask = ~0U) const { return ((inAll ^ inAny) & channelMask) == 0; }
    bool isOpaque() const { return inAll >> 24 == 255; }
};

/// A run of an image's blocks, copied so that each is contiguous and whole. For one thread.
class BlockTile {
public:
    /// Borrows `rgba`.
    BlockTile(Bytes rgba, u32 width, u32 height);

    /// Moves to the first or next run. False at the end of the image.
    bool advance();

    /// The number, within the image, of the run's first block.
    usize first() const { return m_first; }
    u16 size() const { return static_cast<u16>(m_size); }
    usize capacity() const { return m_capacity; }
    const PackedTexels& texels(usize block) const { return m_texels[block]; }
    TexelBits bits(usize block) const { return m_bits[block]; }

private:
    PackedTexels readEdgeBlock(usize left, usize top) const;

    Bytes m_rgba;
    usize m_width;
    usize m_height;
    usize m_columns;
    usize m_total;
    usize m_capacity;
    usize m_first = 0;
    usize m_size = 0;
    std::unique_ptr<PackedTexels[]> m_texels;
    std::unique_ptr<TexelBits[]> m_bits;
};

/// Items that wait for the same kernel, at most one for each block of a tile.
template <typename Item>
class TileQueue {
public:
    void push(Item item) { m_items[m_size++] = item; }
    void clear() { m_size = 0; }
    std::span<const Item> items() const { return {m_items.data(), m_size}; }

    /// Asks about each item once, in order.
    template <typename Predicate>
    void keepIf(Predicate keeps) {
        usize kept = 0;
        for (const Item item : items()) {
            m_items[kept] = item;
            kept += keeps(item) ? 1 : 0;
        }
        m_size = kept;
    }

private:
    usize m_size = 0;
    std::array<Item, kTileBlocks> m_items;
};

} // namespace Caffeine::Tools::Blocks
