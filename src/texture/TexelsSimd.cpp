#include "texture/Texels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/TexelsSimd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The most texels that one step of a kernel takes.
constexpr usize kStepTexels = 64;
using ByteTag = hn::CappedTag<u8, kStepTexels>;

/// Runs `Step` over whole vectors of texels, and over the rest through a copy.
template <usize FromBytes, usize ToBytes, void (*Step)(const u8*, u8*)>
void convertRun(const u8* from, usize count, u8* to) {
    const usize lanes = hn::Lanes(ByteTag());
    usize done = 0;
    for (; done + lanes <= count; done += lanes)
        Step(from + done * FromBytes, to + done * ToBytes);
    if (done == count) return;
    u8 restFrom[kStepTexels * FromBytes] = {};
    u8 restTo[kStepTexels * ToBytes];
    std::memcpy(restFrom, from + done * FromBytes, (count - done) * FromBytes);
    Step(restFrom, restTo);
    std::memcpy(to + done * ToBytes, restTo, (count - done) * ToBytes);
}

template <ByteOrder Order>
HWY_INLINE void stepToRgba(const u8* from, u8* rgba) {
    const ByteTag d;
    hn::Vec<ByteTag> red, green, blue;
    auto alpha = hn::Set(d, 255);
    if constexpr (Order == ByteOrder::Rgb) hn::LoadInterleaved3(d, from, red, green, blue);
    if constexpr (Order == ByteOrder::Bgr) hn::LoadInterleaved3(d, from, blue, green, red);
    if constexpr (Order == ByteOrder::Bgra) hn::LoadInterleaved4(d, from, blue, green, red, alpha);
    if constexpr (Order == ByteOrder::GreyAlpha) {
        hn::LoadInterleaved2(d, from, red, alpha);
        green = blue = red;
    }
    hn::StoreInterleaved4(red, green, blue, alpha, d, rgba);
}

HWY_INLINE void stepToRgb(const u8* rgba, u8* rgb) {
    const ByteTag d;
    hn::Vec<ByteTag> red, green, blue, alpha;
    hn::LoadInterleaved4(d, rgba, red, green, blue, alpha);
    hn::StoreInterleaved3(red, green, blue, d, rgb);
}

void toRgbaKernel(ByteOrder order, const u8* from, usize count, u8* rgba) {
    switch (order) {
    case ByteOrder::GreyAlpha:
        return convertRun<2, 4, stepToRgba<ByteOrder::GreyAlpha>>(from, count, rgba);
    case ByteOrder::Rgb: return convertRun<3, 4, stepToRgba<ByteOrder::Rgb>>(from, count, rgba);
    case ByteOrder::Bgr: return convertRun<3, 4, stepToRgba<ByteOrder::Bgr>>(from, count, rgba);
    case ByteOrder::Bgra: return convertRun<4, 4, stepToRgba<ByteOrder::Bgra>>(from, count, rgba);
    case ByteOrder::Rgba: std::memcpy(rgba, from, count * 4);
    }
}

void toRgbKernel(const u8* rgba, usize count, u8* rgb) {
    convertRun<4, 3, stepToRgb>(rgba, count, rgb);
}

AlphaKind classifyAlphaKernel(Bytes rgba) {
    const hn::ScalableTag<u32> d;
    const hn::RebindToSigned<decltype(d)> di;
    const usize step = hn::Lanes(d) * 4;
    auto some = hn::Zero(di);
    auto all = hn::Set(di, -1);
    usize at = 0;
    for (; at + step <= rgba.size(); at += step) {
        // With its sign extended, an alpha of 0 or 255 is all of one bit.
        const auto alpha =
            hn::ShiftRight<24>(hn::LoadU(di, reinterpret_cast<const i32*>(&rgba[at])));
        if (!hn::AllTrue(di, hn::Eq(alpha, hn::BroadcastSignBit(alpha)))) return AlphaKind::Partial;
        some = hn::Or(some, alpha);
        all = hn::And(all, alpha);
    }
    bool hasVisible = !hn::AllTrue(di, hn::Eq(some, hn::Zero(di)));
    bool hasHole = !hn::AllFalse(di, hn::Eq(all, hn::Zero(di)));
    for (at += 3; at < rgba.size(); at += 4) {
        if (rgba[at] != 0 && rgba[at] != 255) return AlphaKind::Partial;
        (rgba[at] == 0 ? hasHole : hasVisible) = true;
    }
    if (!hasHole) return AlphaKind::Opaque;
    return hasVisible ? AlphaKind::Cutout : AlphaKind::Empty;
}

} // namespace
} // namespace Caffeine::Tools::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace Caffeine::Tools {

HWY_EXPORT(toRgbaKernel);
HWY_EXPORT(toRgbKernel);
HWY_EXPORT(classifyAlphaKernel);

void convertToRgba(ByteOrder order, const u8* from, usize count, u8* rgba) {
    HWY_DYNAMIC_DISPATCH(toRgbaKernel)(order, from, count, rgba);
}

void convertToRgb(const u8* rgba, usize count, u8* rgb) {
    HWY_DYNAMIC_DISPATCH(toRgbKernel)(rgba, count, rgb);
}

AlphaKind classifyAlpha(Bytes rgba) {
    return HWY_DYNAMIC_DISPATCH(classifyAlphaKernel)(rgba);
}

void makeOpaque(std::span<u8> rgba) {
    for (usize at = 3; at < rgba.size(); at += 4)
        rgba[at] = 255;
}

} // namespace Caffeine::Tools
#endif
