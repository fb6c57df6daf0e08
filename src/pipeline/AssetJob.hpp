#pragma once

#include "cook/SourceFiles.hpp"
#include "pipeline/Plan.hpp"

namespace Caffeine::Tools {

/// Brings one output up to date: read, hash, ask the shared cache, cook, write. For one thread.
class AssetJob {
public:
    /// What the jobs of a batch share.
    struct Context {
        const BatchOptions& options;
        BuildState& state;
        Threading::JobSystem& jobs;
        bool allowOutsideFiles = false;
    };

    /// Reads the source.
    AssetJob(const Context& context, PlannedAsset& asset);

    /// Roughly the most that run() holds at once.
    u64 estimateMemory();
    /// On success, the asset has its `updated` record.
    AssetResult run();

private:
    Result<AssetStatus> produce();
    bool fetchFromCache();
    void offerToCache(const IO::CafFile& caf) const;
    /// Records the dependencies that have been read, and returns the output key.
    Digest recordDependencies();
    InputRecord recordOf(std::string path, const SourceFiles::File& file) const;
    Status write(Bytes head, Bytes rest);

    const Context& m_context;
    PlannedAsset& m_asset;
    std::filesystem::path m_sourcePath;
    i64 m_startedAtNs;
    SourceFiles m_files;
    AssetRecord m_record;
    Digest m_sourceKey{};
    Digest m_outputKey{};
    Buffer m_cached;
};

} // namespace Caffeine::Tools
