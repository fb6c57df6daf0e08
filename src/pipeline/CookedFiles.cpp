#include <caffeine/pipeline/CookedFiles.hpp>

#include <caffeine/io/Manifest.hpp>
#include <caffeine/io/Pack.hpp>

#include "core/Ascii.hpp"
#include "core/Failure.hpp"
#include "pipeline/AssetNames.hpp"
#include "pipeline/Batch.hpp"

#include <algorithm>

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUsualManifestName = "manifest.json";

/// Checks the framing of a .caf, and gives `use` its view and its cooker.
template <typename Use>
auto withAsset(const CookerSet& cookers, Bytes file, Use use)
    -> decltype(use(IO::CafView{}, *cookers.all().front())) {
    Buffer expanded;
    const auto caf = IO::parseCaf(file, expanded);
    CF_TRY(caf);
    const Cooker* cooker = cookers.forType(caf->header.type());
    if (!cooker) return failure("no cooker reads a {}", toString(caf->header.type()));
    return use(*caf, *cooker);
}

Result<std::vector<Fact>> inspectAsset(const CookerSet& cookers, Bytes file) {
    using Facts = Result<std::vector<Fact>>;
    return withAsset(cookers, file, [](const IO::CafView& caf, const Cooker& cooker) -> Facts {
        const auto contents = cooker.inspect(caf);
        CF_TRY(contents);
        const IO::CafHeader& header = caf.header;
        std::vector<Fact> facts{{"type", std::string(toString(header.type()))},
                                {"version", u64{header.version}},
                                {"fileBytes", header.fileSize()},
                                {"payloadBytes", u64{header.expandedSize()}},
                                {"compressed", (header.flags & Assets::kCafCompressed) != 0},
                                {"crc32", u64{header.crc32}}};
        facts.insert(facts.end(), contents->begin(), contents->end());
        return facts;
    });
}

Result<std::vector<Fact>> inspectPack(const fs::path& path) {
    const auto pack = IO::Pack::open(path);
    CF_TRY(pack);
    std::set<u64> offsets;
    u64 assetBytes = 0;
    for (u32 index = 0; index < pack->entryCount(); ++index) {
        const auto entry = pack->entry(index);
        CF_TRY(entry);
        offsets.insert(entry->offset);
        assetBytes += entry->file.size();
    }
    return std::vector<Fact>{
        {"type", std::string("Pack")},         {"version", u64{pack->version()}},
        {"fileBytes", pack->fileSize()},       {"entries", u64{pack->entryCount()}},
        {"storedAssets", u64{offsets.size()}}, {"assetBytes", assetBytes}};
}

bool isPack(const fs::path& path) {
    std::array<u8, 8> start{};
    const auto file = IO::InputFile::open(path);
    return file && file->readAt(0, start) && IO::Pack::hasMagic(start);
}

Result<std::vector<IO::ManifestEntry>> readManifest(const fs::path& path) {
    const auto text = IO::readFile(path);
    auto entries = text ? IO::parseManifest(asText(*text)) : text.error();
    if (!entries) return entries.error().about(path);
    return entries;
}

class Verifier {
public:
    explicit Verifier(const CookerSet& cookers) : m_cookers(cookers) {}
    Verification result;

    void file(const fs::path& path, const IO::ManifestEntry* listed = nullptr) {
        const auto bytes = IO::readFile(path);
        const auto facts = bytes ? inspectAsset(m_cookers, *bytes) : bytes.error();
        ++result.checked;
        if (!facts) return fail(facts.error().about(path));
        if (!listed) return;
        const auto header = loadUnaligned<IO::CafHeader>(bytes->data());
        if (header.type() != listed->type) {
            fail(failure("is a {}, but the manifest says {}", toString(header.type()),
                         toString(listed->type))
                     .about(path));
        } else if (listed->sizeBytes != 0 && listed->sizeBytes != bytes->size()) {
            fail(failure("has {} bytes, but the manifest says {}", bytes->size(), listed->sizeBytes)
                     .about(path));
        }
    }

    /// Returns the paths that it lists.
    std::set<std::string> manifest(const fs::path& path) {
        const auto entries = readManifest(path);
        if (!entries) {
            fail(entries.error());
            return {};
        }
        std::set<std::string> paths;
        for (const IO::ManifestEntry& entry : *entries) {
            file(path.parent_path() / entry.path, &entry);
            paths.insert(entry.path);
        }
        return paths;
    }

    void folder(const fs::path& path) {
        const auto opened = Folder::open(path);
        const auto isCaf = [](std::string_view name) { return name.ends_with(kCafExtension); };
        const auto listing = opened ? opened->list(isCaf) : opened.error();
        if (!listing) return fail(listing.error().about(path));
        for (const auto& [unreadable, cause] : listing->unreadableFolders) {
            fail(Error{cause}.about(path / unreadable));
        }
        const bool hasManifest = opened->stamp(std::string(kUsualManifestName)).has_value();
        if (!hasManifest && listing->files.empty()) fail(failure("has no .caf files").about(path));
        const auto listed =
            hasManifest ? manifest(path / kUsualManifestName) : std::set<std::string>();
        for (const std::string& name : listing->files) {
            if (!listed.contains(name)) file(path / name);
        }
    }

    void pack(const fs::path& path) {
        const auto opened = IO::Pack::open(path);
        if (!opened) return fail(opened.error().about(path));
        result.checked += opened->entryCount();
        for (const Error& fault : opened->verify()) {
            fail(fault.about(path));
        }
        // That has checked the framing, which is all that the pack's reader knows.
        for (u32 index = 0; index < opened->entryCount(); ++index) {
            const auto entry = opened->entry(index);
            if (!entry) continue;
            const auto facts = inspectAsset(m_cookers, entry->file);
            if (Buffer expanded; !facts && IO::parseCaf(entry->file, expanded)) {
                fail(facts.error().about(std::string(entry->path)).about(path));
            }
        }
    }

private:
    void fail(const Error& error) { result.problems.push_back(error.message); }

    const CookerSet& m_cookers;
};

/// The manifest that the last batch into this folder wrote, or would have.
std::vector<IO::ManifestEntry> recordedEntries(const fs::path& folder) {
    const BuildState state(statePathIn(folder));
    std::map<std::string_view, const AssetRecord*> bySource;
    for (const AssetRecord* record : state.records()) {
        bySource[record->source.path] = record;
    }
    std::vector<std::string_view> sources;
    sources.reserve(bySource.size());
    for (const auto& [source, record] : bySource) {
        sources.push_back(source);
    }
    const std::vector<AssetName> names = nameAssets(sources);
    std::vector<IO::ManifestEntry> entries;
    entries.reserve(names.size());
    for (const auto& [source, record] : bySource) {
        entries.push_back({std::string(names[entries.size()].id), record->output, record->type,
                           record->outputStamp.size, record->sourceCrc});
    }
    return entries;
}

} // namespace

Result<std::vector<Fact>> inspectFile(const CookerSet& cookers, const fs::path& path) {
    const auto inspectLoose = [&] {
        const auto bytes = IO::readFile(path);
        return bytes ? inspectAsset(cookers, *bytes) : bytes.error();
    };
    auto facts = isPack(path) ? inspectPack(path) : inspectLoose();
    if (!facts) return facts.error().about(path);
    return facts;
}

Verification verifyPath(const CookerSet& cookers, const fs::path& path) {
    Verifier verifier(cookers);
    if (std::error_code absent; fs::is_directory(path, absent)) {
        verifier.folder(path);
    } else if (isPack(path)) {
        verifier.pack(path);
    } else if (lowerCase(path.extension().string()) == ".json") {
        verifier.manifest(path);
    } else {
        verifier.file(path);
    }
    return std::move(verifier.result);
}

Status exportFile(const CookerSet& cookers, const fs::path& input, const fs::path& output,
                  bool overwrite) {
    const auto convert = [&](const IO::CafView& caf, const Cooker& cooker) {
        return cooker.exportAs(caf, lowerCase(output.extension().string()));
    };
    const auto bytes = IO::readFile(input);
    const auto exported = bytes ? withAsset(cookers, *bytes, convert) : bytes.error();
    if (!exported) return exported.error().about(input);

    if (const auto old = IO::readFile(output);
        old && !old->empty() && !overwrite && cookers.forFile(output.string())) {
        if (asText(*old) == asText(*exported)) return {};
        return failure("exists, and could be a source; choose another name, or pass --overwrite")
            .about(output);
    }
    const Status written = IO::writeFile(output, {*exported});
    return written ? written : written.error().about(output);
}

Result<IO::PackSummary> packFolder(const fs::path& folder, const fs::path& pack,
                                   const fs::path& manifest) {
    if (const auto opened = Folder::open(folder); !opened) return opened.error().about(folder);
    if (const auto old = IO::stampOf(pack); old && old->size > 0 && !isPack(pack)) {
        return failure("exists and is not a pack; choose another name, or delete it").about(pack);
    }
    const fs::path listPath = manifest.empty() ? folder / kUsualManifestName : manifest;
    const bool hasManifest = !manifest.empty() || IO::stampOf(listPath);
    const auto entries = hasManifest ? readManifest(listPath) : recordedEntries(folder);
    CF_TRY(entries);
    if (!hasManifest && entries->empty()) {
        return failure("has no {}, and no batch has cooked into it", kUsualManifestName)
            .about(folder);
    }
    return IO::writePack(folder, *entries, pack);
}

} // namespace Caffeine::Tools
