#include <caffeine/pipeline/AssetManifest.hpp>

#include <caffeine/io/File.hpp>

namespace Caffeine::Tools {

bool AssetManifest::load(std::string_view manifestPath) {
    const auto text = IO::readFile(manifestPath);
    auto entries = text ? IO::parseManifest(asText(*text)) : text.error();
    if (!entries) {
        m_error = entries.error().about(std::string(manifestPath)).message;
        return false;
    }
    *this = {};
    for (AssetManifestEntry& entry : *entries) {
        addEntry(std::move(entry));
    }
    return true;
}

bool AssetManifest::save(std::string_view manifestPath) const {
    const auto text = IO::formatManifest(m_entries);
    const Status written = text ? IO::writeFile(manifestPath, {asBytes(*text)}) : text.error();
    m_error = written ? "" : written.error().about(std::string(manifestPath)).message;
    return static_cast<bool>(written);
}

void AssetManifest::addEntry(AssetManifestEntry entry) {
    const auto [position, isNew] = m_positions.try_emplace(entry.id, m_entries.size());
    if (isNew) m_entries.emplace_back();
    m_entries[position->second] = std::move(entry);
}

void AssetManifest::removeEntry(std::string_view id) {
    const auto found = m_positions.find(id);
    if (found == m_positions.end()) return;
    const usize removed = found->second;
    m_positions.erase(found);
    m_entries.erase(m_entries.begin() + static_cast<isize>(removed));
    for (auto& [other, position] : m_positions) {
        if (position > removed) --position;
    }
}

const AssetManifestEntry* AssetManifest::find(std::string_view id) const {
    const auto found = m_positions.find(id);
    return found == m_positions.end() ? nullptr : &m_entries[found->second];
}

} // namespace Caffeine::Tools
