#pragma once

#include <caffeine/cook/Cooker.hpp>

namespace Caffeine::Tools {

/// An option's key and a value for it: {"texture.format", "BC7"}.
struct OptionValue {
    std::string key;
    std::string value;
};

/// The cookers that the tools choose from, one for each type of asset. It owns them, and a copy
/// has its own. Any number of threads may call its const methods at once.
class CookerSet {
public:
    /// Textures, sounds, meshes and shaders, with their default options.
    static CookerSet standard();

    CookerSet() = default;
    CookerSet(const CookerSet& other);
    CookerSet(CookerSet&&) noexcept = default;
    CookerSet& operator=(const CookerSet& other);
    CookerSet& operator=(CookerSet&&) noexcept = default;
    ~CookerSet() = default;

    /// Takes the place of any cooker of the same type.
    void add(std::unique_ptr<Cooker> cooker);
    const std::vector<std::unique_ptr<Cooker>>& all() const { return m_cookers; }

    /// Null if there is none.
    const Cooker* forType(Assets::AssetType type) const;
    /// By the file's extension, in any letter case. Null if no cooker takes it.
    const Cooker* forFile(std::string_view path) const;

    /// One option for each key. Setting it sets every cooker that has that key.
    std::vector<Option> options();
    /// An error gives the valid keys or the valid values.
    Status set(const OptionValue& option);

private:
    std::vector<std::unique_ptr<Cooker>> m_cookers;
    std::vector<std::pair<std::string, Assets::AssetType>> m_extensions;
};

} // namespace Caffeine::Tools
