// Reads just enough of an ICC profile to tell sRGB, under any of its names, from other spaces.

#include "texture/read/ColorSpace.hpp"

#include "texture/read/BigEndian.hpp"

#include <cmath>
#include <optional>

namespace Caffeine::Tools {
namespace {

constexpr usize kIccSpaceOffset = 16;
constexpr usize kIccTagCountOffset = 128;
constexpr usize kIccTagBytes = 12;
/// Where the numbers of a curve start.
constexpr usize kIccCurveOffset = 12;

/// The light of a sample of one half. A gamma of 2.2 is within the tolerance, and 1.8 or 2.4 is
/// not.
constexpr f64 kSrgbMiddleLight = 0.214;
constexpr f64 kMiddleLightTolerance = 0.02;

struct IccPrimary {
    std::string_view tag;
    f64 x, y;
};

/// Adapted to D50, as profiles hold them.
constexpr IccPrimary kSrgbPrimaries[] = {
    {"rXYZ", 0.4361, 0.2225}, {"gXYZ", 0.3851, 0.7169}, {"bXYZ", 0.1431, 0.0606}};
constexpr f64 kPrimaryTolerance = 0.03;

/// Empty if the profile does not have all of it.
Bytes iccTag(Bytes profile, std::string_view name) {
    const usize count = bigEndianAt(profile, kIccTagCountOffset, 4);
    for (usize index = 0, at = kIccTagCountOffset + 4;
         index < count && at + kIccTagBytes <= profile.size(); ++index, at += kIccTagBytes) {
        if (asText(profile.subspan(at, 4)) != name) continue;
        const usize offset = bigEndianAt(profile, at + 4, 4);
        const usize size = bigEndianAt(profile, at + 8, 4);
        if (offset + size <= profile.size()) return profile.subspan(offset, size);
    }
    return {};
}

f64 iccFixedAt(Bytes tag, usize at) {
    return static_cast<i32>(bigEndianAt(tag, at, 4)) / 65536.0;
}

std::optional<f64> middleLightOf(Bytes curve) {
    if (asText(curve).starts_with("para")) {
        const auto parameter = [&](usize index) {
            return iccFixedAt(curve, kIccCurveOffset + index * 4);
        };
        const bool isPlainPower = bigEndianAt(curve, 8, 2) == 0;
        return std::pow(isPlainPower ? 0.5 : parameter(1) / 2 + parameter(2), parameter(0));
    }
    if (!asText(curve).starts_with("curv")) return {};
    const usize count = bigEndianAt(curve, 8, 4);
    const auto entry = [&](usize index) {
        return bigEndianAt(curve, kIccCurveOffset + index * 2, 2);
    };
    if (count == 0) return 0.5;
    if (count == 1) return std::pow(0.5, entry(0) / 256.0);
    return (entry((count - 1) / 2) + entry(count / 2)) / (2 * 65535.0);
}

const char* differenceInTone(f64 middleLight) {
    if (std::abs(middleLight - 0.5) < kMiddleLightTolerance) return "linear";
    return std::abs(middleLight - kSrgbMiddleLight) > kMiddleLightTolerance ? "of another gamma"
                                                                            : nullptr;
}

} // namespace

const char* differenceFromSrgb(Bytes profile, f64 gamma) {
    if (profile.size() < kIccTagCountOffset) {
        return gamma == 0 ? nullptr : differenceInTone(std::pow(0.5, gamma));
    }
    const std::string_view space = asText(profile.subspan(kIccSpaceOffset, 4));
    if (space == "CMYK") return "CMYK";
    for (const auto& [name, x, y] : kSrgbPrimaries) {
        const Bytes tag = iccTag(profile, name);
        if (!tag.empty() &&
            std::hypot(iccFixedAt(tag, 8) - x, iccFixedAt(tag, 12) - y) > kPrimaryTolerance) {
            return "of another gamut, such as Display P3 or Adobe RGB";
        }
    }
    const auto light = middleLightOf(iccTag(profile, space == "GRAY" ? "kTRC" : "gTRC"));
    return light ? differenceInTone(*light) : nullptr;
}

} // namespace Caffeine::Tools
