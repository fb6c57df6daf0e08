#include <caffeine/threading/JobSystem.hpp>

#include "core/Failure.hpp"
#include "pipeline/Batch.hpp"

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

/// Whether the user's word for an asset fits a file: its path from `root` or from here, with or
/// without its folder and its extension.
class AssetQuery {
public:
    explicit AssetQuery(std::string_view text) : m_text(text) {}

    bool fits(std::string_view path, const fs::path& root) const {
        if (m_text.empty()) return true;
        const std::string_view name = path.substr(path.rfind('/') + 1);
        for (const std::string_view form : {path, name}) {
            if (m_text == form || m_text == form.substr(0, form.rfind('.'))) return true;
        }
        std::error_code absent;
        return m_text.ends_with(name) && fs::equivalent(m_text, root / path, absent);
    }

private:
    std::string_view m_text;
};

AssetExplanation explanationOf(const PlannedAsset& asset) {
    AssetExplanation explanation{std::string(asset.source),
                                 std::string(asset.id),
                                 asset.output,
                                 asset.step != PlannedAsset::Step::Keep,
                                 asset.reason,
                                 asset.recipe->options};
    if (!explanation.isStale) {
        explanation.reason = "its files, options and cooker are those that made the output";
    }
    if (!asset.previous || asset.previous->source.path != asset.source) return explanation;
    for (const InputRecord& dependency : asset.previous->dependencies) {
        explanation.dependencies.push_back(
            {dependencyPath(asset.source, dependency.path), dependency.wasFound});
    }
    explanation.diagnostics = asset.previous->diagnostics;
    return explanation;
}

} // namespace

Result<std::vector<AssetExplanation>> AssetPipeline::explain(const BatchOptions& opts,
                                                             std::string_view asset) const {
    auto raw = Folder::open(opts.inputDir);
    if (!raw) return raw.error().about(opts.inputDir);
    const BuildState state(statePathIn(opts.outputDir));
    auto plan = Plan::scan(m_cookers, opts, std::move(*raw), state);
    CF_TRY(plan);

    const AssetQuery query(asset);
    const auto isAsked = [&](const PlannedAsset& planned) {
        return query.fits(planned.source, opts.inputDir) ||
               query.fits(planned.output, opts.outputDir);
    };
    Threading::JobSystem jobs(workerCountFor(opts));
    plan->examine(opts, isAsked, jobs);

    std::vector<AssetExplanation> explanations;
    for (const PlannedAsset& planned : plan->assets) {
        if (planned.step != PlannedAsset::Step::Leave) {
            explanations.push_back(explanationOf(planned));
        }
    }
    for (const auto& [source, line] : plan->exclusions) {
        if (!query.fits(source, opts.inputDir)) continue;
        explanations.push_back({.source = std::string(source),
                                .reason = fmt::format("by {}:{}", kSettingsFileName, line)});
    }
    for (const AssetRecord* orphan : plan->orphans) {
        if (query.fits(orphan->source.path, opts.inputDir) ||
            query.fits(orphan->output, opts.outputDir)) {
            explanations.push_back(
                {orphan->source.path, "", orphan->output, true, plan->whyOrphaned(*orphan)});
        }
    }
    if (explanations.empty() && !asset.empty()) {
        return failure("no asset has the id, source or output \"{}\"", asset).about(opts.inputDir);
    }
    return explanations;
}

} // namespace Caffeine::Tools
