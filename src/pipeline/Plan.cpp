#include "pipeline/Plan.hpp"

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/io/Manifest.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "core/Ascii.hpp"
#include "core/Failure.hpp"
#include "pipeline/AssetNames.hpp"
#include "pipeline/Freshness.hpp"

#include <algorithm>
#include <unordered_set>

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

/// Few enough that hashing touched files is shared evenly, and enough to hide the hand-over.
constexpr usize kAssetsPerPiece = 32;

bool fitsInManifest(std::string_view source) {
    if (std::all_of(source.begin(), source.end(),
                    [](char c) { return static_cast<u8>(c) < 128; })) {
        return true;
    }
    const IO::ManifestEntry entry{"", std::string(source)};
    return static_cast<bool>(IO::formatManifest({&entry, 1}));
}

/// What a folder that cannot be read held last time is taken to be there still, so that it keeps
/// its outputs and its names.
void keepUnreadableSources(Plan& plan, const fs::path& root, const BuildState& state) {
    std::vector<std::string>& files = plan.listing.files;
    for (const auto& [folder, cause] : plan.listing.unreadableFolders) {
        if (plan.recipes.excludesFolder(folder)) continue;
        plan.errors.push_back(Error{cause}.about(root / folder).message);
        for (const AssetRecord* record : state.records()) {
            if ((record->source.path + '/').starts_with(folder + '/')) {
                files.push_back(record->source.path);
            }
        }
        std::sort(files.begin(), files.end());
        files.erase(std::unique(files.begin(), files.end()), files.end());
    }
}

/// `path` is named like a caffeine.toml, in some folder and letter case.
void warnOfUnreadSettings(Plan& plan, const fs::path& root, const std::string& path) {
    if (plan.raw.stamp(path) == plan.raw.stamp(std::string(kSettingsFileName))) return;
    plan.warnings.push_back(fmt::format("{}: ignored; only {} is read", (root / path).string(),
                                        (root / kSettingsFileName).string()));
}

void chooseRecipes(Plan& plan, const CookerSet& cookers, const fs::path& root) {
    plan.assets.reserve(plan.listing.files.size());
    for (const std::string& source : plan.listing.files) {
        const Cooker* cooker = cookers.forFile(source);
        if (!cooker) {
            warnOfUnreadSettings(plan, root, source);
            continue;
        }
        const auto choice = plan.recipes.choose(source, *cooker);
        if (choice.recipe) {
            plan.assets.push_back({.source = source, .recipe = choice.recipe});
        } else {
            plan.exclusions.push_back({source, choice.excludedAtLine});
        }
    }
    for (const u32 line : plan.recipes.unusedRules()) {
        plan.warnings.push_back(fmt::format("{}:{}: this rule matches no asset",
                                            (root / kSettingsFileName).string(), line));
    }
}

void chooseNames(Plan& plan, const BuildState& state) {
    std::vector<std::string_view> sources;
    sources.reserve(plan.assets.size());
    for (const PlannedAsset& asset : plan.assets) {
        sources.push_back(asset.source);
    }
    const std::vector<AssetName> names = nameAssets(sources);
    usize recorded = 0;
    for (usize index = 0; index < names.size(); ++index) {
        PlannedAsset& asset = plan.assets[index];
        asset.id = names[index].id;
        asset.output.reserve(names[index].path.size() + kCafExtension.size());
        asset.output.append(names[index].path).append(kCafExtension);
        asset.previous = state.find(asset.output);
        recorded += asset.previous ? 1 : 0;
    }
    if (recorded == state.size()) return;

    std::unordered_set<const AssetRecord*> claimed;
    for (const PlannedAsset& asset : plan.assets) {
        claimed.insert(asset.previous);
    }
    plan.orphans = state.records();
    std::erase_if(plan.orphans, [&](const AssetRecord* old) { return claimed.contains(old); });
}

} // namespace

Result<Plan> Plan::scan(const CookerSet& cookers, const BatchOptions& options, Folder raw,
                        const BuildState& state) {
    const fs::path root = options.inputDir;
    const Debug::ProfileScope scope("batch.scan");
    auto settings = Settings::load(root, cookers);
    CF_TRY(settings);
    auto recipes = RecipeBook::create(cookers, std::move(*settings), options.options);
    CF_TRY(recipes);
    const auto wants = [&](std::string_view name) {
        return cookers.forFile(name) || lowerCase(name) == kSettingsFileName;
    };
    auto listing = raw.list(wants, options.outputDir);
    if (!listing) return listing.error().about(root);

    Plan plan{std::move(raw), std::move(*listing), std::move(*recipes)};
    for (const auto& [link, cause] : plan.listing.ignoredLinks) {
        if (plan.recipes.excludesFolder(link)) continue;
        plan.warnings.push_back(failure("ignored, as {}", cause).about(root / link).message);
    }
    keepUnreadableSources(plan, root, state);
    chooseRecipes(plan, cookers, root);
    chooseNames(plan, state);
    return plan;
}

void Plan::examine(const BatchOptions& options, const AssetFilter& filter,
                   Threading::JobSystem& jobs) {
    const Debug::ProfileScope scope("batch.plan");
    isPartial = static_cast<bool>(filter);
    std::vector<PlannedAsset*> chosen;
    for (PlannedAsset& asset : assets) {
        if (!filter || filter(asset)) chosen.push_back(&asset);
    }
    const Freshness freshness(options, raw, recipes.settings().allowOutsideFiles);
    jobs.parallelFor(chosen.size(), kAssetsPerPiece, [&](usize begin, usize end) {
        for (PlannedAsset* asset : std::span(chosen).subspan(begin, end - begin)) {
            if (options.cancel && *options.cancel) return;
            if (!fitsInManifest(asset->source)) {
                asset->step = PlannedAsset::Step::Refuse;
                asset->reason = "the name is not UTF-8, so no manifest can hold it; rename it";
                continue;
            }
            asset->reason = freshness.whyStale(*asset);
            asset->step =
                asset->reason.empty() ? PlannedAsset::Step::Keep : PlannedAsset::Step::Cook;
        }
    });
}

const PlannedAsset* Plan::find(std::string_view source) const {
    const auto found = std::partition_point(
        assets.begin(), assets.end(), [&](const PlannedAsset& a) { return a.source < source; });
    return found != assets.end() && found->source == source ? &*found : nullptr;
}

std::string Plan::whyOrphaned(const AssetRecord& record) const {
    if (const PlannedAsset* renamed = find(record.source.path)) {
        return fmt::format("its output is now \"{}\"", renamed->output);
    }
    return std::binary_search(listing.files.begin(), listing.files.end(), record.source.path)
               ? "the source is excluded"
               : "the source is gone";
}

std::string dependencyPath(std::string_view source, std::string_view name) {
    return (fs::path(source).parent_path() / name).lexically_normal().generic_string();
}

} // namespace Caffeine::Tools
