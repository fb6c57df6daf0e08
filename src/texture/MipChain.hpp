#pragma once

#include "texture/Texels.hpp"
#include "texture/filter/Downscaler.hpp"

namespace Caffeine::Tools {

/// The size of level 0 for a source of this size.
ImageSize cookedSize(ImageSize source, const TextureEncodeOptions& options);
ImageSize mipSize(ImageSize top, u32 level);
u32 cookedLevelCount(ImageSize top, const TextureEncodeOptions& options);

/// Whether a sampler is to decode the texture as sRGB.
bool isSrgbTexture(const TextureEncodeOptions& options);

/// Gives a texture's levels one by one, largest first, ready to be stored. It takes `options` at
/// their word, so whatever does not apply to the texture is to be switched off. For one thread at
/// a time.
class MipChain {
public:
    MipChain(Image source, AlphaKind alpha, const TextureEncodeOptions& options,
             Threading::JobSystem* jobs);

    u32 levelCount() const { return m_levelCount; }
    /// Makes alpha 0 or 255 in the levels still to come, as BC1 stores it.
    void keepOneBitOfAlpha() { m_hasOneBitAlpha = true; }
    /// At most levelCount() times.
    Image next();

private:
    Image filterLevel(const Image& original);

    TextureEncodeOptions m_options;
    Threading::JobSystem* m_jobs;
    bool m_hasAlpha;
    bool m_hasOneBitAlpha = false;
    u8 m_cutoff; ///< 0 with no alpha test.
    f64 m_coverage;
    ImageSize m_topSize;
    u32 m_levelCount;
    u32 m_level = 0;
    Downscaler m_downscaler;
    Image m_upcoming;
};

} // namespace Caffeine::Tools
