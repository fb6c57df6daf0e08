#include "Reference.hpp"

#include <caffeine/io/File.hpp>
#include <caffeine/texture/TextureEncoder.hpp>

namespace Caffeine::Studio {
namespace {

struct OwnedTexture {
    IO::CafContents contents;
    Assets::Texture view;
};

Result<Tools::TextureEncodeOptions> optionsOf(const Tools::AssetPipeline::BatchOptions& batch,
                                              const std::string& source) {
    const auto explained = Tools::AssetPipeline().explain(batch, source);
    CF_TRY(explained);
    Tools::TextureEncodeOptions options;
    for (const Tools::Option& option : Tools::textureOptions(options)) {
        for (const auto& setting : explained->at(0).options) {
            if (setting.key == option.key) CF_TRY(option.set(setting.value));
        }
    }
    return options;
}

/// Over the colour channels that the format stores, and only where the reference can be seen.
Result<f64> psnrOfMip(const Assets::Texture& reference, const Assets::Texture& cooked, u32 level) {
    auto wanted = Tools::decodeMip(reference, level);
    CF_TRY(wanted);
    const auto stored = Tools::decodeMip(cooked, level);
    CF_TRY(stored);
    if (wanted->size() != stored->size()) return Error{"it has changed since it was cooked"};
    const Assets::TextureFormat format = cooked.textureFormat();
    const u32 channels = format == Assets::TextureFormat::BC4   ? 1
                         : format == Assets::TextureFormat::BC5 ? 2
                                                                : 3;
    for (usize i = 0; reference.isSrgb() && i < wanted->pixels.size(); i += 4) {
        if (wanted->pixels[i + 3] == 0)
            std::memcpy(&wanted->pixels[i], stored->pixels.data() + i, 3);
    }
    return Tools::psnr(*wanted, *stored, channels);
}

} // namespace

Result<TextureReference> makeReference(const Tools::AssetPipeline::BatchOptions& batch,
                                       const std::string& source, const Assets::Texture& cooked) {
    auto options = optionsOf(batch, source);
    CF_TRY(options);
    options->format = Tools::TextureEncodeOptions::Format::RGBA8;
    const auto file = IO::readFile(std::filesystem::path(batch.inputDir) / source);
    CF_TRY(file);
    Tools::CookContext context;
    auto contents = Tools::cookTexture(*file, *options, context);
    CF_TRY(contents);

    const auto owned = std::make_shared<OwnedTexture>(OwnedTexture{std::move(*contents)});
    const auto view = Assets::Texture::view(
        loadUnaligned<Assets::TextureMetadata>(owned->contents.metadata.data()),
        owned->contents.flags, owned->contents.payload);
    CF_TRY(view);
    owned->view = *view;
    TextureReference reference{{owned, &owned->view}};
    for (u32 level = 0; level < cooked.mipLevels; ++level) {
        const auto decibels = psnrOfMip(*view, cooked, level);
        CF_TRY(decibels);
        reference.psnr.push_back(*decibels);
    }
    return reference;
}

} // namespace Caffeine::Studio
