#include "pipeline/Execute.hpp"

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "pipeline/AssetJob.hpp"

#include <algorithm>
#include <chrono>

namespace Caffeine::Tools {
namespace {

struct PendingCook {
    PlannedAsset* asset = nullptr;
    u64 memory = 0; ///< The best estimate so far.
    bool isDone = false;
};

AssetResult failedResult(const PlannedAsset& asset, const BatchOptions& options, Error cause) {
    AssetResult result = resultOf(asset, AssetStatus::Failed, nullptr);
    result.error = cause.about(std::filesystem::path(options.inputDir) / asset.source).message;
    return result;
}

/// Nothing if the cook needs more than `memoryLimit`.
std::optional<AssetResult> cookWithin(u64 memoryLimit, PendingCook& cook,
                                      const AssetJob::Context& context) try {
    if (cook.memory > memoryLimit) return std::nullopt;
    const Debug::ProfileScope scope("asset", cook.asset->source);
    const auto start = std::chrono::steady_clock::now();
    AssetJob job(context, *cook.asset);
    if (memoryLimit != UINT64_MAX) cook.memory = job.estimateMemory();
    if (cook.memory > memoryLimit) return std::nullopt;
    AssetResult result = job.run();
    result.seconds = std::chrono::duration<f64>(std::chrono::steady_clock::now() - start).count();
    return result;
} catch (const std::bad_alloc&) {
    return failedResult(*cook.asset, context.options, {"out of memory"});
} catch (const std::exception& problem) {
    return failedResult(*cook.asset, context.options, {problem.what()});
}

/// Each lane cooks one asset at a time, within an equal share of the budget. What does not fit
/// waits for a round with half the lanes, where the threads without a lane help inside the cooks.
/// So no thread ever sleeps waiting for memory.
void cookInRounds(std::vector<PendingCook> pending, const AssetJob::Context& context,
                  Reporter& reporter) {
    const BatchOptions& options = context.options;
    const auto isCancelled = [&] { return options.cancel && *options.cancel; };
    for (usize lanes = context.jobs.workerCount() + 1; !pending.empty() && !isCancelled();
         lanes = (lanes + 1) / 2) {
        lanes = std::min(lanes, pending.size());
        const u64 share = lanes == 1 ? UINT64_MAX : (u64{options.memoryBudgetMB} << 20) / lanes;
        // The largest first, so that none is left to run alone at the end.
        std::stable_sort(pending.begin(), pending.end(),
                         [](const auto& a, const auto& b) { return a.memory > b.memory; });
        std::atomic<usize> next = 0;
        context.jobs.parallelFor(lanes, 1, [&](usize, usize) {
            for (usize index = 0; (index = next++) < pending.size() && !isCancelled();) {
                const auto result = cookWithin(share, pending[index], context);
                pending[index].isDone = result.has_value();
                if (result) reporter.attempted(*result);
            }
        });
        std::erase_if(pending, [](const PendingCook& cook) { return cook.isDone; });
    }
}

} // namespace

void execute(Plan& plan, const BatchOptions& options, BuildState& state, Threading::JobSystem& jobs,
             Reporter& reporter) {
    using Step = PlannedAsset::Step;
    const Debug::ProfileScope scope("batch.execute");
    reporter.expectCooks(static_cast<u32>(
        std::count_if(plan.assets.begin(), plan.assets.end(), [](const PlannedAsset& asset) {
            return asset.step == Step::Cook || asset.step == Step::Refuse;
        })));

    std::vector<PendingCook> pending;
    for (PlannedAsset& asset : plan.assets) {
        if (asset.step == Step::Keep) {
            reporter.skipped(asset);
        } else if (asset.step == Step::Refuse) {
            reporter.attempted(failedResult(asset, options, {asset.reason}));
        } else if (asset.step == Step::Cook && options.dryRun) {
            reporter.attempted(resultOf(asset, AssetStatus::Converted, nullptr));
        } else if (asset.step == Step::Cook) {
            pending.push_back({&asset, asset.sourceBytes});
        }
    }
    cookInRounds(std::move(pending),
                 {options, state, jobs, plan.recipes.settings().allowOutsideFiles}, reporter);
}

} // namespace Caffeine::Tools
