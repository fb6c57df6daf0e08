#include "studio/AssetList.hpp"

#include "studio/Widgets.hpp"

#include <algorithm>

namespace Caffeine::Studio {

void AssetList::report(CookReport report) {
    const std::lock_guard lock(m_mutex);
    m_incoming.push_back(std::move(report));
}

bool AssetList::refresh(const Assets::AssetManager& assets) {
    std::vector<CookReport> incoming;
    {
        const std::lock_guard lock(m_mutex);
        incoming.swap(m_incoming);
    }
    const u32 version = assets.manifestVersion();
    if (std::exchange(m_manifestVersion, version) == version && incoming.empty()) return false;
    for (CookReport& report : incoming) {
        if (report.removed) {
            m_reports.erase(report.source);
        } else {
            m_reports[report.source] = report;
        }
    }

    std::map<std::string, AssetRow> byId;
    for (const IO::ManifestEntry& entry : assets.manifestEntries())
        byId[entry.id].entry = entry;
    for (const auto& [source, report] : m_reports) {
        AssetRow& row = byId[report.id];
        row.cook = report;
        if (row.entry.path.empty()) row.entry = {.id = report.id, .type = report.type};
    }
    m_rows.clear();
    for (auto& [id, row] : byId)
        m_rows.push_back(std::move(row));
    std::ranges::sort(m_rows, {}, &AssetRow::name);
    return true;
}

std::vector<const AssetRow*> AssetList::select(const AssetFilter& filter, AssetColumn order,
                                               bool descending) const {
    std::vector<const AssetRow*> chosen;
    for (const AssetRow& row : m_rows) {
        if ((filter.type && row.entry.type != filter.type) ||
            (filter.onlyProblems && !row.hasProblem())) {
            continue;
        }
        if (matchesSearch(row.name() + ' ' + row.entry.id + ' ' + row.cook.error, filter.search)) {
            chosen.push_back(&row);
        }
    }
    const auto rank = [order](const AssetRow* row) -> u64 {
        switch (order) {
        case AssetColumn::Format: return static_cast<u64>(row->entry.type);
        case AssetColumn::Size: return row->entry.sizeBytes;
        case AssetColumn::Status: return !row->cook.error.empty() ? 0 : row->hasProblem() ? 1 : 2;
        default: return 0;
        }
    };
    std::ranges::stable_sort(chosen, {}, rank);
    if (descending) std::ranges::reverse(chosen);
    return chosen;
}

} // namespace Caffeine::Studio
