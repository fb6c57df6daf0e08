#include "pipeline/WatchedAssets.hpp"

#include <algorithm>

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

/// `folder` with one slash at its end.
std::string withSlash(const fs::path& folder) {
    return (folder / "").generic_string();
}

} // namespace

bool PathSet::covers(std::string_view key) const {
    if (files.contains(key)) return true;
    for (usize end = key.size(); !folders.empty() && end != 0 && end != std::string_view::npos;
         end = key.rfind('/', end - 1)) {
        if (folders.contains(key.substr(0, end))) return true;
    }
    return false;
}

WatchedAssets::WatchedAssets(const fs::path& rawFolder) : m_root(IO::absolutePath(rawFolder)) {
    std::error_code unknown;
    m_realRoot = fs::weakly_canonical(m_root, unknown);
    if (unknown) m_realRoot = m_root;
}

std::string WatchedAssets::keyOf(const fs::path& absolute) const {
    std::string path = absolute.generic_string();
    for (const std::string& root : {withSlash(m_root), withSlash(m_realRoot)}) {
        if (root.starts_with(withSlash(absolute))) return {};
        if (path.starts_with(root)) return path.substr(root.size());
    }
    return path;
}

bool WatchedAssets::choose(const PlannedAsset& asset, const PathSet& changed, bool hasAllChanged,
                           const PathSet& beingWritten) {
    const auto found = m_assets.find(asset.source);
    if (found == m_assets.end()) return !beingWritten.covers(asset.source);
    Asset& known = found->second;
    const auto touches = [&](const PathSet& paths) {
        return paths.covers(asset.source) ||
               std::any_of(known.inputs.begin(), known.inputs.end(),
                           [&](const std::string& input) { return paths.covers(input); });
    };
    const bool isDue = hasAllChanged || known.isDue || touches(changed) || known.id != asset.id ||
                       known.output != asset.output || (!asset.previous && !known.hasFailed);
    // Until learn() hears of it, as the pass may yet leave it for later.
    known.isDue = isDue;
    return isDue && !touches(beingWritten);
}

std::vector<AssetResult> WatchedAssets::beginPass(const Plan& plan) {
    m_hasLinks = !plan.listing.links.empty();
    std::vector<AssetResult> removed;
    auto planned = plan.assets.begin();
    for (auto known = m_assets.begin(); known != m_assets.end();) {
        while (planned != plan.assets.end() && planned->source < known->first) {
            ++planned;
        }
        if (planned != plan.assets.end() && planned->source == known->first) {
            ++known;
            continue;
        }
        removed.push_back({known->first, "", "", known->second.type, AssetStatus::Removed,
                           "the source is gone or excluded"});
        known = m_assets.erase(known);
    }
    return removed;
}

std::vector<std::string> WatchedAssets::learn(const AssetResult& result) {
    Asset asset{result.id, result.output, result.type, {}, result.status == AssetStatus::Failed};
    std::vector<std::string> newOutsiders;
    const auto addInput = [&](const fs::path& absolute) {
        const std::string key = keyOf(absolute);
        if (key == result.source) return;
        asset.inputs.push_back(key);
        if (m_inputs.insert(key).second && fs::path(key).is_absolute()) newOutsiders.push_back(key);
    };
    const auto addTarget = [&](const std::string& path) {
        std::error_code unknown;
        const fs::path target = m_hasLinks ? fs::weakly_canonical(m_root / path, unknown) : "";
        if (!target.empty()) addInput(target);
    };
    addTarget(result.source);
    for (const std::string& dependency : result.dependencies) {
        addInput(IO::absolutePath(m_root / dependency));
        addTarget(dependency);
    }
    m_assets.insert_or_assign(result.source, std::move(asset));
    return newOutsiders;
}

} // namespace Caffeine::Tools
