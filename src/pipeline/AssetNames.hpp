#pragma once

#include <span>
#include <string>
#include <vector>

namespace Caffeine::Tools {

inline constexpr std::string_view kCafExtension = ".caf";

/// Parts of a source's path.
struct AssetName {
    std::string_view id;
    std::string_view path; ///< The output, without ".caf".
};

/// Gives each source the shortest id and output that no other has, as docs/cli.md describes.
/// Sources are distinct paths whose file names have extensions.
std::vector<AssetName> nameAssets(std::span<const std::string_view> sources);

} // namespace Caffeine::Tools
