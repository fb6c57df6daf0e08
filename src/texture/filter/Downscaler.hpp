#pragma once

#include <caffeine/texture/TextureEncoder.hpp>

namespace Caffeine::Tools {

struct FilterPass;

struct FilterSettings {
    MipFilter filter = MipFilter::Lanczos;
    TextureEdge edge = TextureEdge::Clamp;
    TextureUsage usage = TextureUsage::Color;
    /// Without it, alpha is taken to be 255 and is not filtered.
    bool hasAlpha = true;
    bool weightsByAlpha = true;

    usize planes() const { return hasAlpha ? 4 : 3; }
};

/// Texels as the filter sums them: linear, weighted by alpha, neither rounded nor clamped. A row
/// holds each channel's floats in turn.
class LinearImage {
public:
    LinearImage() = default;
    /// With `heldRows`, a power of two, each row takes the place of the one that far above it.
    LinearImage(ImageSize size, usize planes, usize heldRows = 0);

    bool empty() const { return m_floats.empty(); }
    ImageSize size() const { return m_size; }
    /// Aligned and padded to kFilterLanes.
    f32* row(usize y, usize plane) { return reinterpret_cast<f32*>(&m_floats[offsetOf(y, plane)]); }
    const f32* row(usize y, usize plane) const {
        return reinterpret_cast<const f32*>(m_floats.data() + offsetOf(y, plane));
    }
    /// The memory of these rows, unless rows above them have used any of it.
    std::span<u8> unwrittenBytes(usize begin, usize end);

private:
    usize offsetOf(usize y, usize plane) const {
        return ((y & m_rowMask) * m_planes + plane) * m_rowBytes;
    }

    ImageSize m_size;
    usize m_planes = 0;
    usize m_rowBytes = 0;
    usize m_rowMask = 0;
    Buffer m_floats;
};

/// Makes ever smaller versions of one image. Each is filtered from the floats of the one before,
/// so rounding and clipped ringing do not build up along a chain. For one thread at a time.
class Downscaler {
public:
    Downscaler(const FilterSettings& settings, Threading::JobSystem* jobs)
        : m_settings(settings), m_jobs(jobs) {}

    /// The image at `size`: at first any smaller one, and from then on the next mip's.
    /// Only the first call reads `original`. No call may follow one that `isLast`.
    Image shrink(const Image& original, ImageSize size, bool isLast);

private:
    FilterPass passOf(const Image& source, const LinearImage& linearSource, Image& result,
                      LinearImage& linearResult) const;
    Image shrinkOnce(const Image& original, ImageSize to, bool isLast);
    /// Shrinks to `to` and on to `next`, whose image waits in m_ahead.
    Image shrinkTwice(const Image& original, ImageSize to, ImageSize next);

    FilterSettings m_settings;
    Threading::JobSystem* m_jobs;
    LinearImage m_latest;
    Image m_ahead;
};

} // namespace Caffeine::Tools
