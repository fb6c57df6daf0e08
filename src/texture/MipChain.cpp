#include "texture/MipChain.hpp"

#include "texture/filter/Alpha.hpp"

#include <algorithm>
#include <cmath>

namespace Caffeine::Tools {
namespace {

constexpr u8 kBc1Cutoff = 128;

FilterSettings filterSettingsOf(const TextureEncodeOptions& options, bool hasAlpha) {
    return {options.mipFilter, options.edge, options.usage, hasAlpha,
            options.usage == TextureUsage::Color || options.premultiplyAlpha};
}

/// The least alpha that is not below `cutoff`, compared as a shader would.
u8 leastPassingAlpha(f32 cutoff) {
    u8 alpha = 0;
    while (alpha < 255 && static_cast<f32>(alpha) / 255 < cutoff)
        ++alpha;
    return alpha;
}

} // namespace

ImageSize cookedSize(ImageSize source, const TextureEncodeOptions& options) {
    const u32 longer = std::max(source.width, source.height);
    if (options.maxSize == 0 || longer <= options.maxSize) return source;
    const auto scaled = [&](u32 side) {
        return std::max((side * options.maxSize + longer / 2) / longer, 1U);
    };
    return {scaled(source.width), scaled(source.height)};
}

ImageSize mipSize(ImageSize top, u32 level) {
    return {std::max(top.width >> level, 1U), std::max(top.height >> level, 1U)};
}

u32 cookedLevelCount(ImageSize top, const TextureEncodeOptions& options) {
    if (!options.generateMipmaps) return 1;
    const u32 all = Assets::fullMipCount(top.width, top.height);
    return options.maxMipLevels == 0 ? all : std::min(all, options.maxMipLevels);
}

bool isSrgbTexture(const TextureEncodeOptions& options) {
    return options.usage == TextureUsage::Color &&
           (!options.premultiplyAlpha || options.blendSpace == BlendSpace::Linear);
}

MipChain::MipChain(Image source, AlphaKind alpha, const TextureEncodeOptions& options,
                   Threading::JobSystem* jobs)
    : m_options(options), m_jobs(jobs), m_hasAlpha(alpha != AlphaKind::Opaque),
      m_cutoff(m_hasAlpha ? leastPassingAlpha(options.alphaCoverage) : 0),
      m_coverage(m_cutoff == 0 ? 1 : alphaTestCoverage(source, m_cutoff)),
      m_topSize(cookedSize(source.size(), options)),
      m_levelCount(cookedLevelCount(m_topSize, options)),
      m_downscaler(filterSettingsOf(options, m_hasAlpha), jobs) {
    m_upcoming = source.size() == m_topSize ? std::move(source) : filterLevel(source);
}

Image MipChain::next() {
    Image level = std::move(m_upcoming);
    // The filter must see level 0 before anything below changes it.
    if (++m_level < m_levelCount) m_upcoming = filterLevel(level);
    if (!m_hasAlpha) return level;

    // First, so that a texel which becomes opaque is not darkened by the alpha that it had.
    if (m_hasOneBitAlpha) applyAlphaTest(level, m_cutoff != 0 ? m_cutoff : kBc1Cutoff);
    if (m_options.premultiplyAlpha) {
        premultiply(level, isSrgbTexture(m_options), m_jobs);
    } else if (m_options.alphaBleed) {
        bleedColor(level, m_options.edge, m_jobs);
    }
    return level;
}

Image MipChain::filterLevel(const Image& original) {
    Image level =
        m_downscaler.shrink(original, mipSize(m_topSize, m_level), m_level + 1 == m_levelCount);
    if (m_cutoff != 0) matchAlphaTestCoverage(level, m_cutoff, m_coverage);
    return level;
}

} // namespace Caffeine::Tools
