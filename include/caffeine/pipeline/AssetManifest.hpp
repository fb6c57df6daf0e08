#pragma once

#include <caffeine/io/Manifest.hpp>

#include <map>

namespace Caffeine::Tools {

using AssetManifestEntry = IO::ManifestEntry;

/// A manifest, for tools that read or edit one. For one thread at a time.
class AssetManifest {
public:
    /// On failure the entries stay as they were, and error() says why.
    bool load(std::string_view manifestPath);
    /// Writes the entries sorted by id. On failure an earlier file stays as it was.
    bool save(std::string_view manifestPath) const;
    /// Why the last load() or save() failed; empty if it did not.
    const std::string& error() const { return m_error; }

    /// Takes the place of any entry with the same id.
    void addEntry(AssetManifestEntry entry);
    void removeEntry(std::string_view id);

    /// Null if there is none. Valid until the entries change.
    const AssetManifestEntry* find(std::string_view id) const;
    /// In the order in which they were loaded or added.
    const std::vector<AssetManifestEntry>& entries() const { return m_entries; }

private:
    std::vector<AssetManifestEntry> m_entries;
    std::map<std::string, usize, std::less<>> m_positions;
    mutable std::string m_error;
};

} // namespace Caffeine::Tools
