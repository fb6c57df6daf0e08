#include <caffeine/render/LiveTexture.hpp>

#include <caffeine/debug/LogSystem.hpp>

namespace Caffeine::Render {

const std::shared_ptr<RHI::Texture>& LiveTexture::get(RHI::Device& device) {
    if (const u32 version = m_asset.version(); version != m_version) {
        m_version = version;
        if (auto uploaded = device.createTexture(*m_asset.pin())) {
            m_uploaded = std::move(*uploaded);
        } else {
            CF_ERROR("Render", "%s: %s", m_asset.name().c_str(), uploaded.error().message.c_str());
        }
    }
    return m_uploaded;
}

} // namespace Caffeine::Render
