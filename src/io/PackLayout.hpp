#pragma once

#include <caffeine/io/Pack.hpp>

#include <array>

// A pack is a header, the assets, the index and a trailer. The index comes last so that the writer
// needs one pass. It holds the records, their order by id, and the names.
namespace Caffeine::IO {

inline constexpr std::array<char, 8> kPackMagic{'C', 'A', 'F', 'P', 'A', 'C', 'K', '\0'};

struct PackHeader {
    std::array<char, 8> magic = kPackMagic;
    u32 version = kPackVersion;
    std::array<u32, 13> reserved{};
};
static_assert(sizeof(PackHeader) == Assets::kCafAlignment);

struct PackRecord {
    u64 offset;
    u64 size;
    u32 pathOffset; ///< In the names, as is idOffset.
    u32 idOffset;
    u16 pathSize;
    u16 idSize;
    u32 sourceCrc32;
    u8 type;
    std::array<u8, 7> reserved;
};
static_assert(sizeof(PackRecord) == 40);

struct PackTrailer {
    u64 indexOffset;
    u32 entryCount;
    u32 recordSize; ///< Records may grow at their end.
    u32 namesSize;
    u32 crc32; ///< Of the header, the index and the trailer's fields before this one.
    std::array<char, 8> magic = kPackMagic;
};
static_assert(sizeof(PackTrailer) == 32);

inline u32 packChecksum(Bytes header, Bytes index, const PackTrailer& trailer) {
    return crc32(bytesOf(trailer).first(offsetof(PackTrailer, crc32)), crc32(index, crc32(header)));
}

} // namespace Caffeine::IO
