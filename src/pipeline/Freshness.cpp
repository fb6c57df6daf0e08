#include "pipeline/Freshness.hpp"

#include "cook/SourceFiles.hpp"
#include "core/Failure.hpp"
#include "pipeline/Sha256.hpp"

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

/// Gives `consume` the file from `offset` on, a piece at a time, so that no file's size matters.
template <typename Consume>
Status readInPieces(const IO::InputFile& file, u64 offset, Consume consume) {
    constexpr u64 kPieceBytes = 256 << 10;
    Buffer piece(std::min(kPieceBytes, file.size()));
    for (; offset < file.size(); offset += piece.size()) {
        piece.truncate(std::min<u64>(piece.size(), file.size() - offset));
        CF_TRY(file.readAt(offset, piece));
        consume(Bytes(piece));
    }
    return {};
}

bool holdsRecordedAsset(const IO::InputFile& file, const AssetRecord& record) {
    std::array<u8, sizeof(IO::CafHeader)> start{};
    if (!file.readAt(0, start)) return false;
    const auto header = IO::parseCafHeader(start, file.size());
    if (!header || header->headCrc32() != record.outputCrc) return false;
    Buffer head(header->payloadOffset());
    if (!file.readAt(0, head) || !IO::parseCafHead(head, file.size())) return false;
    u32 crc = 0;
    return readInPieces(file, head.size(), [&](Bytes piece) { crc = IO::crc32(piece, crc); }) &&
           crc == header->crc32;
}

AssetRecord& recordToUpdate(PlannedAsset& asset) {
    if (!asset.updated) asset.updated = std::make_unique<AssetRecord>(*asset.previous);
    return *asset.updated;
}

} // namespace

Freshness::Freshness(const BatchOptions& options, const Folder& raw, bool allowOutsideFiles)
    : m_options(options), m_raw(raw), m_allowOutsideFiles(allowOutsideFiles) {
    if (auto cooked = Folder::open(options.outputDir)) m_cooked = std::move(*cooked);
}

std::string Freshness::whyStale(PlannedAsset& asset) const {
    const AssetRecord* record = asset.previous;
    const bool isSameSource = record && record->source.path == asset.source;
    const auto source =
        isSameSource ? m_raw.stamp(record->source.path) : m_raw.stamp(std::string(asset.source));
    if (!source) return "the source cannot be read";
    asset.sourceBytes = source->size;
    if (m_options.forceRebuild) return "a rebuild was forced";
    if (!record) return "it is new";
    if (!isSameSource) return fmt::format("the output was made from \"{}\"", record->source.path);
    if (record->recipe != asset.recipe->text) return asset.recipe->changesSince(record->recipe);

    std::string reason = whyInputsAreStale(asset, *source);
    if (reason.empty()) {
        const auto now = m_cooked.stamp(record->output);
        const auto confirmed = now ? confirmOutput(*record, *now) : std::nullopt;
        if (!confirmed) {
            reason = now ? "the output was altered" : "the output is missing";
        } else if (*confirmed != record->outputStamp) {
            recordToUpdate(asset).outputStamp = *confirmed;
        }
    }
    if (!reason.empty()) asset.updated.reset();
    return reason;
}

std::string Freshness::whyInputsAreStale(PlannedAsset& asset, const IO::FileStamp& source) const {
    const AssetRecord& record = *asset.previous;
    const auto confirmed = confirmInput(record.source, record.source.path, source);
    if (!confirmed) return "the source changed";
    if (*confirmed != record.source.stamp) recordToUpdate(asset).source.stamp = *confirmed;

    for (usize index = 0; index < record.dependencies.size(); ++index) {
        const InputRecord& dependency = record.dependencies[index];
        // Not normalised, so that ".." after a linked folder leads where it led the cook.
        const std::string path = fs::path(asset.source).parent_path() / dependency.path;
        const bool mayRead =
            m_allowOutsideFiles || IO::staysInside(dependency.path) ||
            SourceFiles::isInside(fs::path(m_options.inputDir) / path, m_options.inputDir);
        const auto now = mayRead ? m_raw.stamp(path) : std::nullopt;
        const auto stamp = confirmInput(dependency, path, now);
        if (!stamp) {
            const char* change = !mayRead              ? "is outside the raw folder"
                                 : !now                ? "is gone"
                                 : dependency.wasFound ? "changed"
                                                       : "has appeared";
            return fmt::format("\"{}\" {}", dependencyPath(asset.source, dependency.path), change);
        }
        if (*stamp != dependency.stamp) recordToUpdate(asset).dependencies[index].stamp = *stamp;
    }
    return {};
}

std::optional<IO::FileStamp> Freshness::confirmInput(const InputRecord& recorded,
                                                     const std::string& path,
                                                     std::optional<IO::FileStamp> now) const {
    if (recorded.wasFound && now == recorded.stamp) return now;
    const i64 readAt = stampClockNs();
    const auto file = now ? IO::InputFile::open(fs::path(m_options.inputDir) / path) : Error{};
    if (!recorded.wasFound) return file ? std::nullopt : std::optional(recorded.stamp);

    Sha256 hash;
    if (!file || file->size() != recorded.stamp.size ||
        !readInPieces(*file, 0, [&](Bytes piece) { hash.add(piece); }) ||
        hash.finish() != recorded.digest) {
        return std::nullopt;
    }
    return settledStamp(file->stamp(), readAt);
}

std::optional<IO::FileStamp> Freshness::confirmOutput(const AssetRecord& recorded,
                                                      const IO::FileStamp& now) const {
    if (now == recorded.outputStamp) return now;
    const i64 readAt = stampClockNs();
    const auto file = IO::InputFile::open(fs::path(m_options.outputDir) / recorded.output);
    if (!file || file->size() != recorded.outputStamp.size ||
        !holdsRecordedAsset(*file, recorded)) {
        return std::nullopt;
    }
    return settledStamp(file->stamp(), readAt);
}

} // namespace Caffeine::Tools
