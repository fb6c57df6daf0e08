#pragma once

#include <caffeine/texture/TextureEncoder.hpp>

namespace Caffeine::Tools {

struct FormatChoice {
    Assets::TextureFormat format;
    /// The image in that format, if choosing it meant encoding it.
    Buffer stored;
};

/// The smallest format in which a GPU samples `image` at options.minPsnr or better. Leaves a note
/// of the choice.
FormatChoice chooseFormat(const Image& image, const TextureEncodeOptions& options,
                          CookContext& context);

} // namespace Caffeine::Tools
