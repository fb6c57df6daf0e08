#include "texture/read/Exif.hpp"

#include <caffeine/threading/JobSystem.hpp>

#include <algorithm>

namespace Caffeine::Tools {
namespace {

constexpr u32 kOrientationTag = 0x0112;
constexpr usize kTiffEntryBytes = 12;
constexpr u32 kTiffLongType = 4;
/// Rows turned together, so that a transposed read uses all of each cache line.
constexpr usize kTurnRows = 16;

/// 0 if there is none.
u32 readOrientation(Bytes tiff) {
    if (asText(tiff).starts_with(kExifPrefix)) tiff = tiff.subspan(kExifPrefix.size());
    const bool isBigEndian = asText(tiff).starts_with("MM");
    const auto numberAt = [&](usize at, usize size) {
        u32 value = 0;
        for (usize index = 0; index < size && at + size <= tiff.size(); ++index) {
            value = value << 8 | tiff[at + (isBigEndian ? index : size - 1 - index)];
        }
        return value;
    };
    const usize directory = numberAt(4, 4);
    for (usize index = 0; index < numberAt(directory, 2); ++index) {
        const usize entry = directory + 2 + index * kTiffEntryBytes;
        if (numberAt(entry, 2) != kOrientationTag) continue;
        return numberAt(entry + 8, numberAt(entry + 2, 2) == kTiffLongType ? 4 : 2);
    }
    return 0;
}

} // namespace

Image applyExifOrientation(Image stored, Bytes tiff, Threading::JobSystem* jobs) {
    const u32 orientation = readOrientation(tiff);
    if (orientation < 2 || orientation > 8) return stored;
    const bool transposes = orientation >= 5;
    const bool reversesColumns = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool reversesRows =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

    const u8* corner = stored.row(reversesRows ? stored.height - 1 : 0) +
                       (reversesColumns ? stored.rowBytes() - 4 : 0);
    isize stepX = reversesColumns ? -4 : 4;
    isize stepY = static_cast<isize>(stored.rowBytes()) * (reversesRows ? -1 : 1);
    if (transposes) std::swap(stepX, stepY);

    Image upright =
        Image::allocate(transposes ? ImageSize{stored.height, stored.width} : stored.size());
    Threading::parallelFor(jobs, upright.height, kTurnRows, [&](usize begin, usize end) {
        for (usize left = 0; left < upright.width; left += kTurnRows) {
            const usize right = std::min<usize>(left + kTurnRows, upright.width);
            for (usize y = begin; y < end; ++y) {
                const u8* line = corner + static_cast<isize>(y) * stepY;
                for (usize x = left; x < right; ++x) {
                    std::memcpy(upright.row(y) + x * 4, line + static_cast<isize>(x) * stepX, 4);
                }
            }
        }
    });
    return upright;
}

} // namespace Caffeine::Tools
