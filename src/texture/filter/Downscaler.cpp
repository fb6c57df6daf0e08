#include "texture/filter/Downscaler.hpp"

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "io/Pages.hpp"
#include "texture/filter/FilterTile.hpp"

#include <algorithm>

namespace Caffeine::Tools {
namespace {

/// In results. A tile's window of source rows should stay in the first-level cache, and the ten
/// texels that it shares with each neighbour should be a small part of it.
constexpr usize kTileWidth = 128;
constexpr usize kTileHeight = 128;

} // namespace

LinearImage::LinearImage(ImageSize size, usize planes)
    : m_size(size), m_planes(planes), m_rowBytes(alignUp(size.width, kFilterLanes) * sizeof(f32)),
      m_floats(m_rowBytes * planes * size.height) {}

Image Downscaler::shrink(const Image& original, ImageSize size, bool isLast) {
    const Debug::ProfileScope scope("texture mips");
    // Steps of at most a half keep the filter's window small.
    for (;;) {
        const ImageSize from = m_latest.empty() ? original.size() : m_latest.size();
        const ImageSize to{std::max(from.width / 2, size.width),
                           std::max(from.height / 2, size.height)};
        if (to == size) return shrinkOnce(original, from, to, isLast);
        shrinkOnce(original, from, to, false);
    }
}

Image Downscaler::shrinkOnce(const Image& original, ImageSize from, ImageSize to, bool isLast) {
    Image result = Image::allocate(to);
    LinearImage linear = isLast ? LinearImage() : LinearImage(to, m_settings.planes());
    const FilterPass pass{m_settings,
                          {m_settings.filter, from.width, to.width},
                          {m_settings.filter, from.height, to.height},
                          original,
                          m_latest,
                          result,
                          linear};
    const usize across = (to.width + kTileWidth - 1) / kTileWidth;
    const usize down = (to.height + kTileHeight - 1) / kTileHeight;
    Threading::parallelFor(m_jobs, across * down, 1, [&](usize tile, usize) {
        const usize left = tile % across * kTileWidth;
        const usize top = tile / across * kTileHeight;
        const usize bottom = std::min<usize>(top + kTileHeight, to.height);
        if (left == 0) {
            IO::prepareToFill({result.row(top), result.row(bottom)});
            if (!isLast) IO::prepareToFill(linear.bytesOfRows(top, bottom));
        }
        filterTile(pass, {left, top, std::min<usize>(left + kTileWidth, to.width), bottom});
    });
    m_latest = std::move(linear);
    return result;
}

} // namespace Caffeine::Tools
