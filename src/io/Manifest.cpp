#include <caffeine/io/Manifest.hpp>

#include <caffeine/io/File.hpp>

#include "core/Failure.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_set>

namespace Caffeine::IO {
namespace {

using Json = nlohmann::json;

/// nlohmann's message without its "[json.exception...]" prefix.
std::string_view causeOf(const Json::exception& problem) {
    const std::string_view what = problem.what();
    return what.substr(what.find(' ') + 1);
}

/// A field that may be absent, and is then 0.
Result<u64> wholeNumber(const Json& object, const char* name, u64 most) {
    const auto field = object.find(name);
    if (field == object.end()) return u64{0};
    if (!field->is_number_unsigned() || field->get<u64>() > most) {
        return failure("\"{}\" is not a whole number from 0 to {}", name, most);
    }
    return field->get<u64>();
}

Result<ManifestEntry> parseManifestEntry(const Json& item) {
    ManifestEntry entry{item.at("id").get<std::string>(), item.at("path").get<std::string>()};
    if (!staysInside(entry.path)) {
        return failure("the path \"{}\" leaves the asset folder", entry.path).about(entry.id);
    }
    const auto typeName = item.at("type").get<std::string>();
    const auto type = Assets::parseAssetType(typeName);
    if (!type) return failure("unknown type \"{}\"", typeName).about(entry.id);
    const auto size = wholeNumber(item, "sizeBytes", UINT64_MAX);
    if (!size) return size.error().about(entry.id);
    const auto crc = wholeNumber(item, "crc32", UINT32_MAX);
    if (!crc) return crc.error().about(entry.id);
    entry.type = *type;
    entry.sizeBytes = *size;
    entry.crc32 = static_cast<u32>(*crc);
    return entry;
}

} // namespace

Result<std::vector<ManifestEntry>> parseManifest(std::string_view json) try {
    const Json document = Json::parse(json);
    const auto version = wholeNumber(document, "version", UINT32_MAX);
    CF_TRY(version);
    if (*version > kManifestVersion) {
        return failure("manifest version {} is newer than the {} that this build reads", *version,
                       kManifestVersion);
    }
    if (*version == 0 || !document.at("assets").is_array()) {
        return failure("not a manifest: it needs a \"version\" and a list of \"assets\"");
    }

    std::vector<ManifestEntry> entries;
    std::unordered_set<std::string> ids;
    for (const Json& item : document.at("assets")) {
        auto entry = parseManifestEntry(item);
        CF_TRY(entry);
        if (!ids.insert(entry->id).second) return failure("the id \"{}\" is repeated", entry->id);
        entries.push_back(std::move(*entry));
    }
    return entries;
} catch (const Json::exception& problem) {
    return failure("not a manifest: {}", causeOf(problem));
}

Result<std::string> formatManifest(std::span<const ManifestEntry> entries) {
    std::vector<const ManifestEntry*> sorted;
    sorted.reserve(entries.size());
    for (const ManifestEntry& entry : entries) {
        sorted.push_back(&entry);
    }
    std::sort(sorted.begin(), sorted.end(), [](auto* a, auto* b) { return a->id < b->id; });

    std::string text = fmt::format("{{\n  \"version\": {},\n  \"assets\": [", kManifestVersion);
    const char* separator = "\n";
    for (const ManifestEntry* entry : sorted) {
        try {
            text += fmt::format(
                R"({}    {{"id": {}, "path": {}, "type": "{}", "sizeBytes": {}, "crc32": {}}})",
                std::exchange(separator, ",\n"), Json(entry->id).dump(), Json(entry->path).dump(),
                toString(entry->type), entry->sizeBytes, entry->crc32);
        } catch (const Json::type_error&) {
            return failure("the name is not UTF-8").about(entry->path);
        }
    }
    return text + "\n  ]\n}\n";
}

} // namespace Caffeine::IO
