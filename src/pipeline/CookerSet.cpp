#include <caffeine/pipeline/CookerSet.hpp>

#include <caffeine/mesh/MeshEncoder.hpp>
#include <caffeine/shader/ShaderEncoder.hpp>
#include <caffeine/sound/AudioEncoder.hpp>
#include <caffeine/texture/TextureEncoder.hpp>

#include "core/Ascii.hpp"
#include "core/Failure.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace Caffeine::Tools {

CookerSet CookerSet::standard() {
    CookerSet cookers;
    cookers.add(std::make_unique<TextureCooker>());
    cookers.add(std::make_unique<AudioCooker>());
    cookers.add(std::make_unique<MeshCooker>());
    cookers.add(std::make_unique<ShaderCooker>());
    return cookers;
}

CookerSet::CookerSet(const CookerSet& other) : m_extensions(other.m_extensions) {
    for (const auto& cooker : other.m_cookers) {
        m_cookers.push_back(cooker->clone());
    }
}

CookerSet& CookerSet::operator=(const CookerSet& other) {
    if (this != &other) *this = CookerSet(other);
    return *this;
}

void CookerSet::add(std::unique_ptr<Cooker> cooker) {
    const Assets::AssetType type = cooker->type();
    std::erase_if(m_cookers, [&](const auto& old) { return old->type() == type; });
    std::erase_if(m_extensions, [&](const auto& old) { return old.second == type; });
    for (std::string& extension : cooker->extensions()) {
        m_extensions.emplace_back(std::move(extension), type);
    }
    m_cookers.push_back(std::move(cooker));
}

const Cooker* CookerSet::forType(Assets::AssetType type) const {
    for (const auto& cooker : m_cookers) {
        if (cooker->type() == type) return cooker.get();
    }
    return nullptr;
}

const Cooker* CookerSet::forFile(std::string_view path) const {
    const std::string extension = lowerCase(path.substr(std::min(path.rfind('.'), path.size())));
    for (const auto& [taken, type] : m_extensions) {
        if (taken == extension) return forType(type);
    }
    return nullptr;
}

std::vector<Option> CookerSet::options() {
    std::vector<Option> merged;
    for (const auto& cooker : m_cookers) {
        for (Option& option : cooker->options()) {
            const auto same = std::find_if(merged.begin(), merged.end(),
                                           [&](const Option& o) { return o.key == option.key; });
            if (same == merged.end()) {
                merged.push_back(std::move(option));
                continue;
            }
            same->set = [first = same->set, second = option.set](std::string_view text) -> Status {
                CF_TRY(first(text));
                return second(text);
            };
        }
    }
    return merged;
}

Status CookerSet::set(const OptionValue& option) {
    const std::string group = option.key.substr(0, option.key.find('.')) + '.';
    std::vector<std::string> keys;
    std::vector<std::string> keysInGroup;
    for (const Option& known : options()) {
        if (known.key == option.key) {
            const Status valid = known.set(option.value);
            return valid ? valid : valid.error().about(option.key);
        }
        keys.push_back(known.key);
        if (known.key.starts_with(group)) keysInGroup.push_back(known.key);
    }
    return failure("unknown key \"{}\"; use {}", option.key,
                   fmt::join(keysInGroup.empty() ? keys : keysInGroup, ", "));
}

} // namespace Caffeine::Tools
