#pragma once

#include <caffeine/texture/Image.hpp>

namespace Caffeine::Tools {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

enum class PngColor : u8 { Grey = 0, Rgb = 2, Indexed = 3, GreyAlpha = 4, Rgba = 6 };

struct PngHeader {
    ImageSize size;
    u32 depth = 0; ///< Bits in a sample.
    PngColor color = PngColor::Grey;
    u32 samples = 0; ///< In a texel.
    bool isInterlaced = false;

    usize rowBytes(usize width) const { return (width * samples * depth + 7) / 8; }
};

/// The parts of a PNG file that decide its texels. They point into the file.
struct PngChunks {
    PngHeader header;
    Bytes palette;
    Bytes transparency;
    std::vector<Bytes> data; ///< One zlib stream, in pieces.
    bool isAnimated = false;
};

Result<PngHeader> readPngHeader(Bytes file);
/// Checks the CRC of each chunk that it returns.
Result<PngChunks> readPngChunks(Bytes file);
/// The body of the first sound chunk of a type; empty if there is none.
Bytes findPngChunk(Bytes file, std::string_view type);

} // namespace Caffeine::Tools
