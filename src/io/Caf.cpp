#include <caffeine/io/Caf.hpp>

#include "core/Failure.hpp"

#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <limits>

namespace Caffeine::Assets {
namespace {

constexpr std::array kAssetTypeNames{"Texture", "Audio", "Mesh", "Shader"};

} // namespace

const char* toString(AssetType type) {
    const auto index = static_cast<usize>(type);
    return index < kAssetTypeNames.size() ? kAssetTypeNames[index] : "Unknown";
}

std::optional<AssetType> parseAssetType(std::string_view name) {
    const auto* found = std::find(kAssetTypeNames.begin(), kAssetTypeNames.end(), name);
    if (found == kAssetTypeNames.end()) return std::nullopt;
    return static_cast<AssetType>(found - kAssetTypeNames.begin());
}

} // namespace Caffeine::Assets

namespace Caffeine::IO {
namespace {

using namespace Assets;

constexpr u16 kKnownFlags = kCafCompressed | kCafMipmaps | kCafSrgb | kCafPremultiplied;
/// zstd's default: higher levels cost several times the cook for a few percent.
constexpr int kZstdLevel = 3;
/// A zstd block of at most 128 KiB takes at least 4 bytes.
constexpr u64 kMaxZstdRatio = 32768;

u32 headChecksum(CafHeader header, Bytes metadata) {
    header.reserved[1] = 0;
    return crc32(metadata, crc32(bytesOf(header)));
}

Result<Buffer> expand(Bytes stored, u32 size) {
    if (size > stored.size() * kMaxZstdRatio ||
        ZSTD_getFrameContentSize(stored.data(), stored.size()) != size) {
        return failure("the compressed payload does not hold the {} bytes that it claims", size);
    }
    Buffer expanded(size);
    const usize written = ZSTD_decompress(expanded.data(), size, stored.data(), stored.size());
    if (ZSTD_isError(written) != 0) {
        return failure("the payload does not decompress: {}", ZSTD_getErrorName(written));
    }
    return expanded;
}

/// Empty where compression gains nothing.
Buffer shrink(Bytes payload) {
    Buffer stored(payload.size());
    const usize size =
        ZSTD_compress(stored.data(), stored.size(), payload.data(), payload.size(), kZstdLevel);
    stored.truncate(ZSTD_isError(size) != 0 ? 0 : size);
    return stored;
}

} // namespace

u32 crc32(Bytes bytes, u32 crc) {
    // Processors stop prefetching at each page's end, so a long run that is not in their cache,
    // such as an asset in a pack, is asked for ahead of time.
    constexpr usize kPiece = 2048;
    constexpr usize kLead = 8192;
    constexpr usize kCacheLine = 64;
    for (; bytes.size() > kLead + kPiece; bytes = bytes.subspan(kPiece)) {
        for (usize line = 0; line < kPiece; line += kCacheLine) {
            __builtin_prefetch(&bytes[kLead + line], 0, 2);
        }
        crc = libdeflate_crc32(crc, bytes.data(), kPiece);
    }
    // libdeflate restarts the sum when it is given a null pointer.
    return bytes.empty() ? crc : libdeflate_crc32(crc, bytes.data(), bytes.size());
}

Result<CafHeader> parseCafHeader(Bytes start, u64 fileSize) {
    if (start.size() >= sizeof(u32) && loadUnaligned<u32>(start.data()) != kCafMagic) {
        return failure("not a .caf file; cook it with caf-encode");
    }
    if (start.size() < sizeof(CafHeader)) {
        return failure("truncated: {} bytes are less than a header", start.size());
    }
    const auto header = loadUnaligned<CafHeader>(start.data());
    if (header.version > kCafVersion) {
        return failure("format version {} is newer than the {} that this build reads",
                       header.version, kCafVersion);
    }
    const bool compressed = (header.flags & kCafCompressed) != 0;
    if (header.version == 0 || header.payloadOffset() % kCafAlignment != 0 ||
        (!compressed && header.expandedSize() != header.dataSize)) {
        return failure("the header is corrupt");
    }
    if (header.fileSize() != fileSize) {
        return failure("{}: the file has {} bytes, but its header says {}",
                       fileSize < header.fileSize() ? "truncated" : "corrupt", fileSize,
                       header.fileSize());
    }
    return header;
}

Result<CafView> parseCafHead(Bytes start, u64 fileSize) {
    const auto header = parseCafHeader(start, fileSize);
    CF_TRY(header);
    if (start.size() < header->payloadOffset()) return failure("truncated inside its metadata");
    const Bytes metadata = start.subspan(sizeof(CafHeader), header->metadataSize());
    if (headChecksum(*header, metadata) != header->headCrc32()) {
        return failure("corrupt: the header's checksum does not match");
    }
    if (header->assetType >= kAssetTypeNames.size() || (header->flags & ~kKnownFlags) != 0) {
        return failure("asset type {} with flags {:#x} is newer than this build", header->assetType,
                       header->flags);
    }
    return CafView{*header, metadata, {}};
}

Result<CafView> parseCaf(Bytes file, Buffer& expanded) {
    auto view = parseCafHead(file, file.size());
    CF_TRY(view);
    view->payload = file.subspan(view->header.payloadOffset());
    if (crc32(view->payload) != view->header.crc32) {
        return failure("corrupt: the payload's checksum does not match");
    }
    if ((view->header.flags & kCafCompressed) != 0) {
        auto payload = expand(view->payload, view->header.expandedSize());
        CF_TRY(payload);
        expanded = std::move(*payload);
        view->payload = expanded;
    }
    return view;
}

Status expectType(const CafHeader& header, AssetType expected) {
    if (header.type() == expected) return {};
    return failure("its type is {}, not {}", toString(header.type()), toString(expected));
}

Buffer CafFile::joined() const {
    Buffer file(size());
    std::copy(payload.begin(), payload.end(), std::copy(head.begin(), head.end(), file.begin()));
    return file;
}

Result<CafFile> packCaf(CafContents contents) {
    const usize expandedSize = contents.payload.size();
    if (expandedSize > std::numeric_limits<u32>::max()) {
        return failure("the cooked data is {} bytes; the limit is 4 GiB", expandedSize);
    }
    if ((contents.flags & kCafCompressed) != 0) {
        if (Buffer stored = shrink(contents.payload); stored.empty()) {
            contents.flags &= static_cast<u16>(~kCafCompressed);
        } else {
            contents.payload = std::move(stored);
        }
    }

    Buffer head =
        Buffer::zeroed(alignUp(sizeof(CafHeader) + contents.metadata.size(), kCafAlignment));
    const std::span<u8> metadata = std::span<u8>(head).subspan(sizeof(CafHeader));
    std::copy(contents.metadata.begin(), contents.metadata.end(), metadata.begin());
    CafHeader header{kCafMagic,
                     kCafVersion,
                     static_cast<u8>(contents.type),
                     contents.flags,
                     static_cast<u32>(contents.payload.size()),
                     crc32(contents.payload),
                     {static_cast<u32>(metadata.size()), 0, static_cast<u32>(expandedSize), 0}};
    header.reserved[1] = headChecksum(header, metadata);
    std::memcpy(head.data(), &header, sizeof header);
    return CafFile{std::move(head), std::move(contents.payload)};
}

} // namespace Caffeine::IO
