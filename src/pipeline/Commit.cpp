#include "pipeline/Commit.hpp"

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/io/Manifest.hpp>

#include "cook/SourceFiles.hpp"
#include "core/Failure.hpp"
#include "pipeline/AssetNames.hpp"
#include "pipeline/OutputLock.hpp"

#include <algorithm>

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

/// An asset that has no output under its new name holds on to the one under its old name.
/// Takes those out of the plan's orphans.
std::map<const PlannedAsset*, const AssetRecord*> adoptOrphans(Plan& plan, bool isDryRun) {
    std::map<const PlannedAsset*, const AssetRecord*> adopted;
    std::erase_if(plan.orphans, [&](const AssetRecord* orphan) {
        const PlannedAsset* asset = plan.find(orphan->source.path);
        return !isDryRun && asset && !asset->isCurrent() && !asset->previous &&
               adopted.emplace(asset, orphan).second;
    });
    return adopted;
}

std::vector<IO::ManifestEntry>
manifestEntries(const Plan& plan, const std::map<const PlannedAsset*, const AssetRecord*>& adopted,
                const fs::path& outputDir) {
    std::vector<IO::ManifestEntry> entries;
    entries.reserve(plan.assets.size());
    for (const PlannedAsset& asset : plan.assets) {
        const AssetRecord* record = asset.updated ? asset.updated.get() : asset.previous;
        if (const auto old = adopted.find(&asset); old != adopted.end()) record = old->second;
        if (!record) continue;
        u64 size = record->outputStamp.size;
        if (!asset.isCurrent() && (asset.step != PlannedAsset::Step::Leave || !plan.isPartial)) {
            const auto kept = IO::stampOf(outputDir / record->output);
            if (!kept) continue;
            size = kept->size;
        }
        entries.push_back(
            {std::string(asset.id), record->output, record->type, size, record->sourceCrc});
    }
    return entries;
}

/// Leaves a file that is right alone, so that nothing which watches it is disturbed.
Status writeManifest(const fs::path& path, std::span<const IO::ManifestEntry> entries) {
    const auto text = IO::formatManifest(entries);
    CF_TRY(text);
    if (const auto old = IO::readFile(path); old && asText(*old) == *text) return {};
    return IO::writeFile(path, {asBytes(*text)});
}

Status removeOutput(const BatchOptions& options, const std::string& output) {
    const fs::path root = options.outputDir;
    std::error_code problem;
    if (!fs::is_directory(root / output, problem)) fs::remove(root / output, problem);
    if (problem && problem != std::errc::not_a_directory) {
        return failure("cannot remove: {}", problem.message()).about(root / output);
    }
    removeEmptyFolders(options, output);
    return {};
}

} // namespace

void commit(Plan& plan, const BatchOptions& options, BuildState& state, Reporter& reporter) {
    const Debug::ProfileScope scope("batch.commit");
    const auto adopted = adoptOrphans(plan, options.dryRun);
    if (!options.manifestPath.empty() && !options.dryRun) {
        const Status written =
            writeManifest(options.manifestPath, manifestEntries(plan, adopted, options.outputDir));
        if (!written) {
            reporter.error(written.error().about(options.manifestPath).message);
            plan.orphans.clear();
        }
    }
    for (const AssetRecord* orphan : plan.orphans) {
        if (const Status gone = options.dryRun ? Status() : removeOutput(options, orphan->output);
            !gone) {
            reporter.error(gone.error().message);
            continue;
        }
        reporter.removed(*orphan, plan.whyOrphaned(*orphan));
        state.forget(orphan->output);
    }
    if (options.dryRun) return;

    // The lock has kept other writers from the outputs until now.
    const i64 now = stampClockNs();
    for (PlannedAsset& asset : plan.assets) {
        if (asset.step == PlannedAsset::Step::Cook && !asset.updated) {
            removeEmptyFolders(options, asset.output);
        }
        if (!asset.updated) continue;
        asset.updated->outputStamp = settledStamp(asset.updated->outputStamp, now);
        state.put(*asset.updated);
    }
    if (const Status saved = state.save(); !saved) reporter.error(saved.error().message);
}

Status checkManifestPath(const CookerSet& cookers, const BatchOptions& options) {
    const fs::path path = options.manifestPath;
    if (path.empty()) return {};
    std::error_code absent;
    const auto isIn = [&](const fs::path& folder) {
        return SourceFiles::isInside(fs::weakly_canonical(path, absent),
                                     fs::weakly_canonical(folder, absent));
    };
    if (cookers.forFile(options.manifestPath) || path.extension() == kCafExtension ||
        path.filename() == kSettingsFileName) {
        return failure("is not a name for a manifest; use one that ends in .json").about(path);
    }
    const bool isAmongOutputs =
        isIn(options.outputDir) && !fs::equivalent(options.outputDir, options.inputDir, absent) &&
        !SourceFiles::isInside(fs::weakly_canonical(options.inputDir, absent),
                               fs::weakly_canonical(options.outputDir, absent));
    if (isAmongOutputs || (path.extension() == ".json" && !isIn(options.inputDir))) return {};
    if (const auto old = IO::readFile(path);
        old && !old->empty() && !IO::parseManifest(asText(*old))) {
        return failure("exists and is not a manifest; choose another name, or delete it")
            .about(path);
    }
    return {};
}

} // namespace Caffeine::Tools
