// The five predictors of the PNG specification, section 9. All but Up depend on the texel to the
// left, so a vector holds one texel; its spare lanes compute bytes that the next step overwrites.

#include "texture/read/PngFilter.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/read/PngFilterSimd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using WideTag = hn::CappedTag<i16, 8>;
using TexelTag = hn::Rebind<u8, WideTag>;

void undoUp(const u8* filtered, const u8* above, usize size, u8* row) {
    const hn::CappedTag<u8, kPngRowSlack> d;
    for (usize at = 0; at < size; at += hn::Lanes(d)) {
        hn::StoreU(hn::Add(hn::LoadU(d, filtered + at), hn::LoadU(d, above + at)), d, row + at);
    }
}

void undoSub(usize texelBytes, const u8* filtered, const u8*, usize size, u8* row) {
    const TexelTag d;
    auto left = hn::Zero(d);
    for (usize at = 0; at < size; at += texelBytes) {
        left = hn::Add(left, hn::LoadU(d, filtered + at));
        hn::StoreU(left, d, row + at);
    }
}

void undoAverage(usize texelBytes, const u8* filtered, const u8* above, usize size, u8* row) {
    const TexelTag d;
    // The processor's average rounds up and PNG's down, which is the same on inverted bytes.
    auto notLeft = hn::Set(d, 255);
    for (usize at = 0; at < size; at += texelBytes) {
        const auto notMean = hn::AverageRound(notLeft, hn::Not(hn::LoadU(d, above + at)));
        notLeft = hn::Sub(notMean, hn::LoadU(d, filtered + at));
        hn::StoreU(hn::Not(notLeft), d, row + at);
    }
}

void undoPaeth(usize texelBytes, const u8* filtered, const u8* above, usize size, u8* row) {
    const WideTag d;
    const TexelTag d8;
    const auto lowByte = hn::Set(d, 255);
    auto left = hn::Zero(d);
    auto corner = hn::Zero(d);
    for (usize at = 0; at < size; at += texelBytes) {
        const auto up = hn::PromoteTo(d, hn::LoadU(d8, above + at));
        const auto residual = hn::PromoteTo(d, hn::LoadU(d8, filtered + at));
        const auto upStep = hn::Sub(up, corner);
        const auto leftMiss = hn::Abs(upStep);
        const auto upMiss = hn::Abs(hn::Sub(left, corner));
        const auto cornerMiss = hn::Abs(hn::Add(left, hn::Sub(upStep, corner)));
        // Each candidate is finished while the misses are compared, to shorten the chain.
        const auto fromLeft = hn::And(hn::Add(left, residual), lowByte);
        const auto fromUp = hn::And(hn::Add(up, residual), lowByte);
        const auto fromCorner = hn::And(hn::Add(corner, residual), lowByte);
        const auto fromAbove = hn::IfThenElse(hn::Lt(cornerMiss, upMiss), fromCorner, fromUp);
        left = hn::IfThenElse(hn::Lt(hn::Min(upMiss, cornerMiss), leftMiss), fromAbove, fromLeft);
        corner = up;
        hn::StoreU(hn::DemoteTo(d8, left), d8, row + at);
    }
}

void unfilterKernel(PngFilter filter, usize texelBytes, const u8* filtered, const u8* above,
                    usize size, u8* row) {
    if (filter == PngFilter::Up) return undoUp(filtered, above, size, row);
    if (filter == PngFilter::None) {
        std::memcpy(row, filtered, size);
        return;
    }
    const auto undo = filter == PngFilter::Sub       ? undoSub
                      : filter == PngFilter::Average ? undoAverage
                                                     : undoPaeth;
    // More than one pass only where a vector has a single lane.
    for (usize first = 0; first < texelBytes; first += hn::Lanes(TexelTag())) {
        undo(texelBytes, filtered + first, above + first, size - first, row + first);
    }
}

} // namespace
} // namespace Caffeine::Tools::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace Caffeine::Tools {

HWY_EXPORT(unfilterKernel);

void unfilterPngRow(PngFilter filter, usize texelBytes, const u8* filtered, const u8* above,
                    usize size, u8* row) {
    HWY_DYNAMIC_DISPATCH(unfilterKernel)(filter, texelBytes, filtered, above, size, row);
}

} // namespace Caffeine::Tools
#endif
