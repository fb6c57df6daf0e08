#include "pipeline/Reporter.hpp"

#include <caffeine/debug/LogSystem.hpp>

#include <algorithm>

namespace Caffeine::Tools {

const char* toString(AssetStatus status) {
    constexpr std::array kNames{"converted", "cached", "skipped", "removed", "failed"};
    return kNames.at(static_cast<usize>(status));
}

AssetResult resultOf(const PlannedAsset& asset, AssetStatus status, const AssetRecord* record) {
    AssetResult result{std::string(asset.source),
                       std::string(asset.id),
                       asset.output,
                       asset.recipe->cooker->type(),
                       status,
                       asset.reason};
    result.inputBytes = asset.sourceBytes;
    if (!record) return result;
    result.diagnostics = record->diagnostics;
    result.inputBytes = record->source.stamp.size;
    result.outputBytes = record->outputStamp.size;
    for (const InputRecord& dependency : record->dependencies) {
        result.dependencies.push_back(dependencyPath(asset.source, dependency.path));
        result.inputBytes += dependency.stamp.size;
    }
    return result;
}

void Reporter::expectCooks(u32 count) {
    const std::lock_guard lock(m_mutex);
    m_expected = count;
    if (m_options.onProgress && count > 0) m_options.onProgress(0, count);
}

void Reporter::skipped(const PlannedAsset& asset) {
    const std::lock_guard lock(m_mutex);
    ++m_report.skipped;
    if (m_options.onAsset || m_options.verbose) {
        publish(resultOf(asset, AssetStatus::Skipped, asset.previous));
    }
}

void Reporter::removed(const AssetRecord& record, std::string reason) {
    const std::lock_guard lock(m_mutex);
    ++m_report.removed;
    publish({record.source.path, "", record.output, record.type, AssetStatus::Removed,
             std::move(reason)});
}

void Reporter::attempted(const AssetResult& result) {
    const std::lock_guard lock(m_mutex);
    if (result.status == AssetStatus::Failed) {
        m_report.errorMessages.push_back(result.error);
    } else {
        ++(result.status == AssetStatus::Cached ? m_report.cached : m_report.converted);
        m_report.totalInputBytes += result.inputBytes;
        m_report.totalOutputBytes += result.outputBytes;
    }
    publish(result);
    if (m_options.onProgress) m_options.onProgress(++m_attempted, m_expected);
}

void Reporter::error(std::string message) {
    const std::lock_guard lock(m_mutex);
    m_report.errorMessages.push_back(std::move(message));
}

void Reporter::warnings(const std::vector<std::string>& messages) {
    const std::lock_guard lock(m_mutex);
    m_report.warnings.insert(m_report.warnings.end(), messages.begin(), messages.end());
}

void Reporter::publish(const AssetResult& result) {
    if (m_options.verbose && result.status == AssetStatus::Failed) {
        CF_ERROR("Pipeline", "%s", result.error.c_str());
    } else if (m_options.verbose) {
        CF_INFO("Pipeline", "%s %s", toString(result.status), result.source.c_str());
    }
    if (m_options.onAsset) m_options.onAsset(result);
}

BatchReport Reporter::finish() {
    const std::lock_guard lock(m_mutex);
    std::sort(m_report.errorMessages.begin(), m_report.errorMessages.end());
    m_report.errors = static_cast<u32>(m_report.errorMessages.size());
    m_report.cancelled = m_options.cancel && *m_options.cancel;
    return std::move(m_report);
}

} // namespace Caffeine::Tools
