#pragma once

#include <caffeine/studio/Panel.hpp>

#include <functional>

namespace Caffeine::Threading {
class JobSystem;
}

namespace Caffeine::Studio {

/// What a cooker last said of one raw file.
struct CookReport {
    std::string source;
    std::string id;
    Assets::AssetType type = Assets::AssetType::Texture;
    std::string error{}; ///< Empty if it cooked.
    std::vector<std::string> warnings{};
    std::vector<std::string> notes{};
    bool removed = false; ///< The file is gone.
};

/// A texture as it was before block compression.
struct TextureReference {
    std::shared_ptr<const Assets::Texture> texture;
    std::vector<f64> psnr; ///< Of the cooked texture against this, in dB, for each mip.
};

/// Makes the reference for a cooked texture from its raw file. It is called in a job.
using ReferenceMaker =
    std::function<Result<TextureReference>(const std::string& source, const Assets::Texture&)>;

/// A searchable list of the manager's assets, and a preview of the one that is selected. It loads
/// those whose rows are in view.
class AssetBrowser : public Panel {
public:
    /// Adds what the runtime cannot know: sources, and files that failed to cook. Any thread may
    /// call it.
    virtual void report(CookReport report) = 0;
    /// Lets reported textures be shown beside their source. `jobs` must outlive the browser.
    virtual void compareWithSources(Threading::JobSystem& jobs, ReferenceMaker maker) = 0;
    /// Selects an asset and scrolls to it, as soon as it is listed.
    virtual void select(std::string id) = 0;
};

/// Without `audio`, sounds are shown but cannot be played.
std::unique_ptr<AssetBrowser> makeAssetBrowser(Assets::AssetManager& assets,
                                               Audio::AudioSystem* audio = nullptr);

} // namespace Caffeine::Studio
