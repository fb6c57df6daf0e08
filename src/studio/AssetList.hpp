#pragma once

#include <caffeine/assets/AssetManager.hpp>
#include <caffeine/studio/AssetBrowser.hpp>

#include <map>

namespace Caffeine::Studio {

/// An asset that is in the manifest, was reported by a cooker, or both.
struct AssetRow {
    IO::ManifestEntry entry; ///< Has no path if the asset has never cooked.
    CookReport cook;         ///< Has no source if none was reported.

    /// Where the artist knows it from.
    const std::string& name() const { return cook.source.empty() ? entry.path : cook.source; }
    bool hasProblem() const { return !cook.error.empty() || !cook.warnings.empty(); }
};

struct AssetFilter {
    std::string search;
    std::optional<Assets::AssetType> type;
    bool onlyProblems = false;
};

enum class AssetColumn : u8 { Name, Format, Size, Status };

/// The browser's rows: the manifest joined with the cooker's reports.
class AssetList {
public:
    /// Any thread may call it. The others are for one thread.
    void report(CookReport report);
    /// Takes in new reports and a changed manifest. Returns whether the rows were made anew.
    bool refresh(const Assets::AssetManager& assets);

    const std::vector<AssetRow>& rows() const { return m_rows; }
    /// Valid until the rows are made anew.
    std::vector<const AssetRow*> select(const AssetFilter& filter, AssetColumn order,
                                        bool descending) const;

private:
    std::mutex m_mutex;
    std::vector<CookReport> m_incoming;
    std::map<std::string, CookReport> m_reports; ///< By source.
    std::optional<u32> m_manifestVersion;
    std::vector<AssetRow> m_rows;
};

} // namespace Caffeine::Studio
