#include "assets/Catalog.hpp"

#include "core/Ascii.hpp"
#include "core/Failure.hpp"

#include <algorithm>

namespace Caffeine::Assets {
namespace {

constexpr std::string_view kCafExtension = ".caf";

std::string_view fileNameOf(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view withoutExtension(std::string_view path) {
    const usize dot = path.rfind('.');
    return dot != std::string_view::npos && dot > path.size() - fileNameOf(path).size()
               ? path.substr(0, dot)
               : path;
}

/// Whether `name` would be this asset's id if no other asset had its stem.
bool isShortFormOf(std::string_view name, std::string_view id) {
    return name == fileNameOf(id) || name == withoutExtension(id) ||
           name == withoutExtension(fileNameOf(id));
}

/// Whether `name` differs from this asset's only in folder, extension or letter case.
bool resembles(std::string_view name, std::string_view path) {
    return lowerCase(withoutExtension(fileNameOf(name))) ==
           lowerCase(withoutExtension(fileNameOf(path)));
}

std::string listIds(std::vector<std::string_view> ids) {
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    std::string list;
    for (const std::string_view id : ids) {
        list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", id);
    }
    return list;
}

/// Visits the sound entries of the manifest and the packs, those that override first.
template <typename VisitLoose, typename VisitPacked>
void visitEntries(const Catalog& catalog, VisitLoose visitLoose, VisitPacked visitPacked) {
    const auto visitManifest = [&] {
        if (!catalog.manifest) return;
        std::for_each(catalog.manifest->entries.begin(), catalog.manifest->entries.end(),
                      visitLoose);
    };
    if (kLooseFilesFirst) visitManifest();
    for (const auto& mounted : catalog.packs) {
        for (u32 index = 0; index < mounted->pack.entryCount(); ++index) {
            if (const auto entry = mounted->pack.entry(index)) visitPacked(*entry);
        }
    }
    if (!kLooseFilesFirst) visitManifest();
}

} // namespace

Result<std::shared_ptr<const ManifestIndex>>
ManifestIndex::read(const std::filesystem::path& path) {
    const auto text = IO::readFile(path);
    auto entries = text ? IO::parseManifest(asText(*text)) : text.error();
    if (!entries) return entries.error().about(path.string());
    const auto index = std::make_shared<ManifestIndex>();
    index->entries = std::move(*entries);
    for (IO::ManifestEntry& entry : index->entries) {
        entry.path = std::filesystem::path(entry.path).lexically_normal().generic_string();
        index->byId.emplace(entry.id, &entry);
        index->byPath.emplace(entry.path, &entry);
    }
    return std::shared_ptr<const ManifestIndex>(index);
}

std::optional<std::string_view> Catalog::pathOfId(std::string_view id) const {
    std::optional<std::string_view> loose;
    if (manifest) {
        const auto found = manifest->byId.find(id);
        if (found != manifest->byId.end()) loose = found->second->path;
    }
    if (loose && kLooseFilesFirst) return loose;
    for (const auto& mounted : packs) {
        const auto index = mounted->pack.findId(id);
        if (!index) continue;
        if (const auto entry = mounted->pack.entry(*index)) return entry->path;
    }
    return loose;
}

bool Catalog::lists(std::string_view path) const {
    return (manifest && manifest->byPath.contains(path)) ||
           std::any_of(packs.begin(), packs.end(),
                       [&](const auto& mounted) { return mounted->pack.findPath(path); });
}

bool Catalog::allows(std::string_view path) const {
    return !confined || IO::staysInside(path);
}

void Catalog::resolve(std::string_view name, std::string& path) const {
    const auto listed = pathOfId(name);
    path = listed.value_or(name);
    if (listed) return;
    const auto has = [&](const char* part) { return name.find(part) != std::string_view::npos; };
    if (name.starts_with('/') || has("./") || has("//")) {
        path = (base / name).lexically_normal().lexically_relative(base).generic_string();
    }
    if (lists(path)) return;
    path += kCafExtension;
    if (!lists(path)) path.resize(path.size() - kCafExtension.size());
}

Result<AssetSource> Catalog::open(const std::string& path) const {
    if (path.empty()) return failure("an asset needs a name");
    if (!allows(path)) return failure("the path leaves the asset folder {}", base.string());

    const std::filesystem::path loosePath = base / path;
    std::error_code unreachable;
    for (const auto& mounted : packs) {
        const auto index = mounted->pack.findPath(path);
        if (!index) continue;
        if (kLooseFilesFirst && std::filesystem::exists(loosePath, unreachable)) break;
        const auto entry = mounted->pack.entry(*index);
        if (!entry) return entry.error().about(mounted->fileName);
        return AssetSource{std::nullopt, entry->file, mounted, path + " in " + mounted->fileName};
    }
    auto file = IO::InputFile::open(loosePath);
    if (!file) return explainMissing(path, file.error().about(loosePath.string()));
    return AssetSource{std::move(*file), {}, nullptr, loosePath.string()};
}

Error Catalog::explainMissing(const std::string& name, const Error& cause) const {
    if (lists(name)) return cause;
    if (!manifest && packs.empty()) {
        if (name.ends_with(kCafExtension)) return cause;
        return failure("{}; to load by id, call loadManifest or mountPack first", cause.message);
    }
    std::vector<std::string_view> meant;
    std::vector<std::string_view> similar;
    const auto compare = [&](const auto& entry) {
        if (isShortFormOf(name, entry.id)) meant.emplace_back(entry.id);
        if (resembles(name, entry.path)) similar.emplace_back(entry.id);
    };
    visitEntries(*this, compare, compare);
    if (meant.size() > 1) return failure("the name is ambiguous; use one of {}", listIds(meant));
    similar.insert(similar.end(), meant.begin(), meant.end());
    return failure("no asset has this name, and {}{}", cause.message,
                   similar.empty() ? "" : "; did you mean " + listIds(similar) + '?');
}

Result<LoadedAsset> Catalog::load(const std::string& path, const Detail::AssetKind& kind) const {
    auto source = open(path);
    CF_TRY(source);
    const IO::FileStamp stamp = source->file ? source->file->stamp() : IO::FileStamp();
    try {
        auto asset = kind.load(*source);
        if (!asset) return asset.error().about(source->description);
        asset->stamp = stamp;
        return asset;
    } catch (const std::bad_alloc&) {
        return failure("not enough memory to load it").about(source->description);
    }
}

std::vector<IO::ManifestEntry> Catalog::entries() const {
    std::vector<IO::ManifestEntry> all;
    visitEntries(
        *this, [&](const IO::ManifestEntry& entry) { all.push_back(entry); },
        [&](const IO::PackEntry& entry) { all.push_back(entry.toManifestEntry()); });
    for (const auto key : {&IO::ManifestEntry::path, &IO::ManifestEntry::id}) {
        StringMap<bool> seen;
        std::erase_if(all,
                      [&](const auto& entry) { return !seen.emplace(entry.*key, true).second; });
    }
    std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
    return all;
}

} // namespace Caffeine::Assets
