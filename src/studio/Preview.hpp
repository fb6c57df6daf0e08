#pragma once

#include <caffeine/assets/AssetManager.hpp>
#include <caffeine/studio/AssetBrowser.hpp>

namespace Caffeine::Studio {

/// One asset as the browser sees it. It keeps the asset loaded, and does its heavy work only once
/// it is drawn.
class Preview : public Panel {
public:
    virtual Assets::LoadStatus status() const = 0;
    virtual std::string error() const = 0;
    /// A word or two for the list. Only when Loaded, as is draw().
    virtual std::string format() const = 0;
};

template <typename Asset>
class PreviewOf : public Preview {
public:
    explicit PreviewOf(Assets::AssetHandle<Asset> asset) : m_asset(std::move(asset)) {}
    Assets::LoadStatus status() const override { return m_asset.status(); }
    std::string error() const override { return m_asset.error(); }

protected:
    const Assets::AssetHandle<Asset>& handle() const { return m_asset; }
    const Asset& asset() const { return *m_asset.get(); }
    /// True once for each version of the asset.
    bool takeChange() { return std::exchange(m_seen, m_asset.version()) != m_asset.version(); }

private:
    Assets::AssetHandle<Asset> m_asset;
    u32 m_seen = 0;
};

/// What a preview is made from.
struct PreviewSource {
    Assets::AssetManager& assets;
    std::string path;
    std::string rawFile; ///< Empty if no cooker has said.
    Audio::AudioSystem* audio;
    Threading::JobSystem* jobs;
    ReferenceMaker makeReference;
};

std::unique_ptr<Preview> previewTexture(const PreviewSource& source);
std::unique_ptr<Preview> previewSound(const PreviewSource& source);
std::unique_ptr<Preview> previewMesh(const PreviewSource& source);
std::unique_ptr<Preview> previewShader(const PreviewSource& source);

} // namespace Caffeine::Studio
