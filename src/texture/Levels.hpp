#pragma once

#include <caffeine/texture/TextureEncoder.hpp>

// One level of a texture, to and from any stored format.
namespace Caffeine::Tools {

/// `stored` takes Assets::imageBytes() of the image.
void encodeLevel(const Image& image, Assets::TextureFormat format, TextureQuality quality,
                 std::span<u8> stored, Threading::JobSystem* jobs);

/// The PSNR that `stored` keeps of `image`: over R, G and B, or with alpha if that is lower.
f64 storedPsnr(const Image& image, Assets::TextureFormat format, Bytes stored,
               Threading::JobSystem* jobs);

} // namespace Caffeine::Tools
