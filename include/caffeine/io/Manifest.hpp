#pragma once

#include <caffeine/io/Caf.hpp>

#include <string>
#include <vector>

namespace Caffeine::IO {

inline constexpr u32 kManifestVersion = 1;

struct ManifestEntry {
    std::string id;   ///< The name that a game asks for.
    std::string path; ///< Of the .caf file, from the output folder, with forward slashes.
    Assets::AssetType type = Assets::AssetType::Texture;
    u64 sizeBytes = 0; ///< Of the .caf file.
    u32 crc32 = 0;     ///< Of the source file.

    friend bool operator==(const ManifestEntry&, const ManifestEntry&) = default;
};

/// Reads a manifest's JSON. Fails for a newer version, a repeated id, or a path that leaves the
/// output folder.
Result<std::vector<ManifestEntry>> parseManifest(std::string_view json);

/// JSON with one entry a line, sorted by id. Fails for a name that is not UTF-8.
Result<std::string> formatManifest(std::span<const ManifestEntry> entries);

} // namespace Caffeine::IO
