#pragma once

#include <caffeine/assets/AssetHandle.hpp>

namespace Caffeine::Assets {

/// Where a .caf file's bytes are: in a loose file, or else in a pack.
struct AssetSource {
    std::optional<IO::InputFile> file;
    Bytes packed;
    std::shared_ptr<const void> packOwner;
    std::string description; ///< For errors.
};

/// One version of an asset.
struct LoadedAsset {
    std::shared_ptr<const void> view; ///< Owns all that the view points into.
    u64 bytes = 0;
    u32 checksum = 0;    ///< The header's, which covers the payload's.
    IO::FileStamp stamp; ///< Of a loose file.
};

struct Detail::AssetKind {
    AssetType type;
    /// Takes what the view needs from `source`.
    Result<LoadedAsset> (*load)(AssetSource& source);
    /// False where a cached asset would hold a file open.
    bool cachedWhenUnused = true;
};

} // namespace Caffeine::Assets
