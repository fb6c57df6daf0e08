#pragma once

#include "pipeline/Plan.hpp"

namespace Caffeine::Tools {

/// Counts what becomes of each asset, and tells the batch's caller. Any thread may call it.
class Reporter {
public:
    /// `options` must outlive it.
    explicit Reporter(const BatchOptions& options) : m_options(options) {}

    /// Starts the progress count.
    void expectCooks(u32 count);
    void skipped(const PlannedAsset& asset);
    void removed(const AssetRecord& record, std::string reason);
    /// For an asset that was out of date, whatever came of it.
    void attempted(const AssetResult& result);
    void error(std::string message);
    void warnings(const std::vector<std::string>& messages);

    BatchReport finish();

private:
    void publish(const AssetResult& result);

    const BatchOptions& m_options;
    std::mutex m_mutex;
    BatchReport m_report;
    u32 m_attempted = 0;
    u32 m_expected = 0;
};

/// An asset's result, with what `record` says of it if that is not null.
AssetResult resultOf(const PlannedAsset& asset, AssetStatus status, const AssetRecord* record);

} // namespace Caffeine::Tools
