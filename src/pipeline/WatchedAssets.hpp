#pragma once

#include "pipeline/Plan.hpp"

#include <set>

namespace Caffeine::Tools {

/// Files and folders, by the keys of WatchedAssets::keyOf().
struct PathSet {
    std::set<std::string, std::less<>> files;
    std::set<std::string, std::less<>> folders;

    bool empty() const { return files.empty() && folders.empty(); }
    /// Whether it holds this file, or a folder that the file is in.
    bool covers(std::string_view key) const;
};

/// What a watcher knows of each asset from earlier passes: which files can change it. For one
/// thread at a time.
class WatchedAssets {
public:
    explicit WatchedAssets(const std::filesystem::path& rawFolder);

    /// A path from the raw folder for what is inside it, as sources have; otherwise the absolute
    /// path. Empty for the raw folder itself and those above it.
    std::string keyOf(const std::filesystem::path& absolute) const;
    /// Whether some asset has read this file besides its source, or has looked for it.
    bool isInput(const std::string& key) const { return m_inputs.contains(key); }

    /// Whether a pass must examine an asset. One with a file that is still being written is put
    /// off until a later pass.
    bool choose(const PlannedAsset& asset, const PathSet& changed, bool hasAllChanged,
                const PathSet& beingWritten);

    /// Forgets the assets that are not in the plan, and returns them as Removed.
    std::vector<AssetResult> beginPass(const Plan& plan);
    /// Returns those of the asset's files that are outside the raw folder and were not known.
    std::vector<std::string> learn(const AssetResult& result);

private:
    struct Asset {
        std::string id;
        std::string output;
        Assets::AssetType type = Assets::AssetType::Texture;
        /// Its dependencies, and the files that links among those and its source lead to.
        std::vector<std::string> inputs;
        bool hasFailed = false;
        bool isDue = false;
    };

    std::filesystem::path m_root;
    std::filesystem::path m_realRoot;
    bool m_hasLinks = false;
    std::map<std::string, Asset, std::less<>> m_assets;
    std::set<std::string> m_inputs;
};

} // namespace Caffeine::Tools
