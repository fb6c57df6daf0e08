#pragma once

#include <caffeine/assets/AssetHandle.hpp>
#include <caffeine/render/Device.hpp>

namespace Caffeine::Render {

/// A texture asset on the GPU, which follows the asset through its reloads. For the thread of the
/// one device that it is used with.
class LiveTexture {
public:
    LiveTexture() = default;
    explicit LiveTexture(Assets::AssetHandle<Assets::Texture> asset) : m_asset(std::move(asset)) {}

    const Assets::AssetHandle<Assets::Texture>& asset() const { return m_asset; }

    /// Uploads the asset if it is new or has changed. Null until it has loaded. An upload that
    /// fails is logged, and leaves the version before.
    const std::shared_ptr<RHI::Texture>& get(RHI::Device& device);

private:
    Assets::AssetHandle<Assets::Texture> m_asset;
    std::shared_ptr<RHI::Texture> m_uploaded;
    u32 m_version = 0;
};

} // namespace Caffeine::Render
