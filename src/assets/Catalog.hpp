#pragma once

#include <caffeine/core/HashMap.hpp>
#include <caffeine/io/Pack.hpp>

#include "assets/AssetKinds.hpp"

namespace Caffeine::Assets {

#ifdef CF_DEBUG
inline constexpr bool kHotReload = true;
#else
inline constexpr bool kHotReload = false;
#endif
/// So that hot reload reaches an asset that is also in a pack.
inline constexpr bool kLooseFilesFirst = kHotReload;

/// A manifest that can be searched. Its maps point into its entries.
struct ManifestIndex {
    /// Errors name the file.
    static Result<std::shared_ptr<const ManifestIndex>> read(const std::filesystem::path& path);

    std::vector<IO::ManifestEntry> entries;
    HashMap<std::string_view, const IO::ManifestEntry*> byId;
    HashMap<std::string_view, const IO::ManifestEntry*> byPath;
};

struct MountedPack {
    IO::Pack pack;
    std::string fileName;
};

/// What names mean and where assets are. The cache never changes one that it has shared, so a load
/// needs no lock to use it. A "path" here is normal, and relative to the base folder.
struct Catalog {
    /// Sets `path` to what a name stands for; an unknown name is taken as a path. Does no I/O, and
    /// for a name in normal form needs no memory but that of `path`.
    void resolve(std::string_view name, std::string& path) const;
    /// Whether the manifest or a pack has this path.
    bool lists(std::string_view path) const;
    /// Whether the path may be opened.
    bool allows(std::string_view path) const;
    /// Finds, reads and checks an asset.
    Result<LoadedAsset> load(const std::string& path, const Detail::AssetKind& kind) const;
    std::vector<IO::ManifestEntry> entries() const;

    std::filesystem::path base;                            ///< As IO::absolutePath gives it.
    bool confined = true;                                  ///< To the base folder.
    std::shared_ptr<const ManifestIndex> manifest;         ///< May be null.
    std::vector<std::shared_ptr<const MountedPack>> packs; ///< Latest first.
    u32 version = 0;

private:
    std::optional<std::string_view> pathOfId(std::string_view id) const;
    Result<AssetSource> open(const std::string& path) const;
    Error explainMissing(const std::string& name, const Error& cause) const;
};

} // namespace Caffeine::Assets
