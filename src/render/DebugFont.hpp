#pragma once

#include <caffeine/core/Math.hpp>

#include <array>
#include <span>
#include <string_view>

namespace Caffeine::Debug::Font {

/// The characters from space to tilde, then the box that stands for any other. A glyph is a list of
/// polylines, and a point is two digits: x from 0 to 4, then y from 0 (the top of capitals) through
/// 2 (the top of small letters) and 6 (the baseline) to 8.
// clang-format off
inline constexpr std::string_view kOutlines[] = {
    "", "2024 2526", "1012 3032", "1016 3036 0242 0444",                     //   ! " #
    "4111021333443505 2027", "0640 0010110100 3545463635",                   // $ %
    "46121120313204051626 2644", "2022",                                     // & '
    "30121436", "10323416", "2125 0244 0442", "2125 0343",                   // ( ) * +
    "252617", "0343", "1525261615", "0640",                                  // , - . /
    "103041453616050110 1432", "112026 1636", "01103041420646",              // 0 1 2
    "004022324345361605", "36300444", "400002324345361605",                  // 3 4 5
    "301001051636454433 3303", "004016",                                     // 6 7
    "1302011030414233 133344453616050413", "163645413010010213 1343",        // 8 9
    "2122 2526", "2122 252617", "400346", "0242 0444", "004306",             // : ; < = >
    "01103041422324 2526", "4616050110304144242242",                         // ? @
    "0602204246 0444", "0600304142334445360603 0333", "4130100105163645",    // A B C
    "00304145360600", "40000646 0333", "400006 0333",                        // D E F
    "4130100105164643 2343", "0006 4046 0343", "1030 2026 1636",             // G H I
    "4045361605", "0006 400346", "000646", "0600234046", "06004640",         // J K L M N
    "103041453616050110", "06003041423303", "103041453616050110 2447",       // O P Q
    "06003041423303 2346", "413010010213334445361605", "0040 2026",          // R S T
    "000516364540", "002640", "0016233640", "0046 4006", "002340 2326",      // U V W X Y
    "00400646", "30101636", "0046", "10303616", "022042", "0747", "1021",    // Z [ \ ] ^ _ `
    "12324346160514 1444", "00063645433202", "421203051646",                 // a b c
    "40461605031242", "044443321203051646", "40201116 0333",                 // d e f
    "461605031242473818", "0006 02324346", "2021 122226 1636",               // g h i
    "3031 2232372808", "0006 320436", "102026 1636",                         // j k l
    "0602324346 2226", "0602324346", "123243453616050312",                   // m n o
    "08023243453606", "48421203051646", "0206 042242", "4212031434453606",   // p q r s
    "10152646 0232", "0205164642", "022642", "0216243642", "0246 4206",      // t u v w x
    "0226 421808", "02420646", "30212213242536", "2027", "10212233242516",   // y z { | }
    "03123443", "0040460600",                                                // ~
};
// clang-format on

inline constexpr usize kGlyphCount = std::size(kOutlines);
static_assert(kGlyphCount == '~' - ' ' + 2);
inline constexpr f32 kPixelsPerStep = 2.0f;

/// Calls `emit` with both ends of each of an outline's strokes.
template <typename Emit>
constexpr void forEachStrokeEnd(std::string_view outline, Emit emit) {
    const auto point = [&](usize at) {
        return Vec2{static_cast<f32>(outline[at] - '0'), static_cast<f32>(outline[at + 1] - '0')} *
               kPixelsPerStep;
    };
    for (usize at = 0; at + 2 < outline.size(); at += outline[at + 2] == ' ' ? 3 : 2) {
        if (outline[at + 2] == ' ') continue;
        emit(point(at));
        emit(point(at + 2));
    }
}

/// Where each glyph starts in kStrokeEnds, then where the last one ends.
inline constexpr auto kFirstStrokeEnd = [] {
    std::array<u16, kGlyphCount + 1> first{};
    for (usize glyph = 0; glyph < kGlyphCount; ++glyph) {
        first[glyph + 1] = first[glyph];
        forEachStrokeEnd(kOutlines[glyph], [&](Vec2) { ++first[glyph + 1]; });
    }
    return first;
}();

inline constexpr auto kStrokeEnds = [] {
    std::array<Vec2, kFirstStrokeEnd.back()> ends{};
    usize count = 0;
    for (const std::string_view outline : kOutlines) {
        forEachStrokeEnd(outline, [&](Vec2 end) { ends[count++] = end; });
    }
    return ends;
}();

/// A character as a line list, in pixels from the top left corner of its cell.
constexpr std::span<const Vec2> strokesOf(char character) {
    const usize glyph = character >= ' ' && character <= '~' ? character - ' ' : kGlyphCount - 1;
    return {kStrokeEnds.data() + kFirstStrokeEnd[glyph],
            kStrokeEnds.data() + kFirstStrokeEnd[glyph + 1]};
}

} // namespace Caffeine::Debug::Font
