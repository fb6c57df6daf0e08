#pragma once

#include "pipeline/BuildState.hpp"
#include "pipeline/Folder.hpp"
#include "pipeline/RecipeBook.hpp"

namespace Caffeine::Tools {

using BatchOptions = AssetPipeline::BatchOptions;
using BatchReport = AssetPipeline::BatchReport;

/// The folder, inside an output folder, that holds its state and its lock.
inline constexpr std::string_view kStateFolderName = ".caffeine";

struct PlannedAsset {
    enum class Step : u8 {
        Keep,   ///< It is up to date.
        Cook,   ///< It is not, for `reason`.
        Refuse, ///< It cannot be an asset, for `reason`.
        Leave,  ///< It was not examined, and is in no count.
    };

    std::string_view source;
    std::string_view id;
    std::string output;
    const Recipe* recipe = nullptr;
    /// What is recorded of `output`, which another source may have made.
    const AssetRecord* previous = nullptr;
    Step step = Step::Leave;
    std::string reason;
    u64 sourceBytes = 0;
    /// The record to keep in place of `previous`: that of a new cook, or one with newer stamps.
    std::unique_ptr<AssetRecord> updated;

    /// Whether `output` is known to be up to date.
    bool isCurrent() const { return step == Step::Keep || updated; }
};

/// Chooses the assets that a batch examines. Null chooses all.
using AssetFilter = std::function<bool(const PlannedAsset&)>;

/// What a batch is to do. scan() and then examine() fill it in, and write nothing.
struct Plan {
    struct Exclusion {
        std::string_view source;
        u32 line = 0;
    };

    /// Finds the sources, and gives them their names and recipes. `state` must outlive the plan.
    static Result<Plan> scan(const CookerSet& cookers, const BatchOptions& options, Folder raw,
                             const BuildState& state);
    /// Decides each asset's step.
    void examine(const BatchOptions& options, const AssetFilter& filter,
                 Threading::JobSystem& jobs);

    /// Null if it is not among the assets.
    const PlannedAsset* find(std::string_view source) const;
    /// Why an output of `orphans` is one.
    std::string whyOrphaned(const AssetRecord& record) const;

    Folder raw;
    Folder::Listing listing; ///< Owns the text that the views point into.
    RecipeBook recipes;
    std::vector<PlannedAsset> assets; ///< Sorted by source.
    std::vector<Exclusion> exclusions;
    /// Recorded outputs that no source makes any more.
    std::vector<const AssetRecord*> orphans;
    std::vector<std::string> warnings;
    std::vector<std::string> errors;
    bool isPartial = false; ///< A filter chose the assets to examine.
};

/// A dependency's path from the raw folder, given its name from the source's folder.
std::string dependencyPath(std::string_view source, std::string_view name);

} // namespace Caffeine::Tools
