#pragma once

#include "cook/SourceFiles.hpp"
#include "pipeline/Plan.hpp"
#include "pipeline/cache/CacheKeeper.hpp"

namespace Caffeine::Tools {

/// How a watcher takes part in a batch. Each may be null.
struct BatchHooks {
    /// Sees the plan between its scan and its examination. False ends the batch there.
    std::function<bool(const Plan&)> onScan;
    AssetFilter filter;
    /// Threads to use in place of new ones.
    Threading::JobSystem* jobs = nullptr;
    CacheKeeper* caches = nullptr;
    /// Called on any of the batch's threads. An asset that read such a file is left as it was.
    SourceFiles::TornCheck isTorn;
};

/// Scan, plan, execute, commit.
BatchReport runBatch(const CookerSet& cookers, const BatchOptions& options,
                     const BatchHooks& hooks = {});

/// Where the batches that write to `outputDir` keep their state.
std::filesystem::path statePathIn(const std::filesystem::path& outputDir);
/// The workers that a batch has besides its own thread.
u32 workerCountFor(const BatchOptions& options);

} // namespace Caffeine::Tools
