#include <caffeine/texture/TextureEncoder.hpp>

namespace Caffeine::Tools {

std::vector<Option> textureOptions(TextureEncodeOptions& options) {
    return {
        choiceOption("texture.format",
                     "How texels are stored; auto picks the smallest format that reaches min-psnr",
                     {"RGBA8", "RGB8", "BC1", "BC3", "BC7", "BC4", "BC5", "auto"}, options.format),
        choiceOption("texture.quality", "How hard the BC encoders search",
                     {"fast", "balanced", "best"}, options.quality),
        numberOption("texture.min-psnr", "The quality in dB that the auto format must reach",
                     options.minPsnr, 0.0f, 100.0f),
        choiceOption("texture.usage", "sRGB colour, linear data or a normal map",
                     {"color", "data", "normal"}, options.usage),
        switchOption("texture.mipmaps", "Store a chain of smaller levels", options.generateMipmaps),
        numberOption("texture.max-mip-levels", "The most levels to store; 0 for all",
                     options.maxMipLevels, 0, 32),
        choiceOption("texture.mip-filter", "The filter for mips and for max-size",
                     {"lanczos", "box"}, options.mipFilter),
        choiceOption("texture.edge", "What the filter finds past an edge; wrap suits tiles",
                     {"clamp", "wrap"}, options.edge),
        numberOption("texture.max-size", "Scale down to this longer side; 0 for no limit",
                     options.maxSize, 0, Assets::kMaxTextureSide),
        switchOption("texture.premultiply", "Multiply colour by alpha", options.premultiplyAlpha),
        choiceOption("texture.blend-space", "Premultiply the stored numbers, or linear light",
                     {"gamma", "linear"}, options.blendSpace),
        numberOption("texture.alpha-coverage",
                     "The alpha-test cutoff whose coverage every mip keeps; 0 for none",
                     options.alphaCoverage, 0.0f, 1.0f),
        switchOption("texture.alpha-bleed", "Spread colour into fully transparent texels",
                     options.alphaBleed),
        switchOption("texture.flip", "Store the bottom row first", options.flipVertically),
        switchOption("texture.zstd", "Compress the file with zstd", options.compress),
    };
}

} // namespace Caffeine::Tools
