#include "sound/SampleKernels.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sound/SampleKernelsSimd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::Sound::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Without its sign, a float's bits sort as its magnitude does, with NaN above infinity.
template <typename Tag>
i32 largestMagnitudeBits(Tag floats, const f32* first, const f32* last) {
    const hn::RebindToSigned<Tag> integers;
    auto largest = hn::Zero(integers);
    for (; first != last; first += hn::Lanes(floats)) {
        largest = hn::Max(largest, hn::BitCast(integers, hn::Abs(hn::LoadU(floats, first))));
    }
    return hn::GetLane(hn::MaxOfLanes(integers, largest));
}

f32 findPeak(const f32* samples, usize count) {
    const hn::ScalableTag<f32> wide;
    const f32* tail = samples + (count - count % hn::Lanes(wide));
    return std::bit_cast<f32>(
        std::max(largestMagnitudeBits(wide, samples, tail),
                 largestMagnitudeBits(hn::CappedTag<f32, 1>(), tail, samples + count)));
}

template <typename Tag>
void quantizeRun(Tag floats, const f32* samples, usize count, f32 gain, i16* into) {
    const hn::Rebind<i16, Tag> shorts;
    const auto scale = hn::Set(floats, gain * 32768);
    // Adding this and taking it away again rounds alike on every target.
    const auto rounder = hn::Set(floats, 0x1.8p23f);
    for (usize index = 0; index < count; index += hn::Lanes(floats)) {
        const auto clipped = hn::Clamp(hn::Mul(hn::LoadU(floats, samples + index), scale),
                                       hn::Set(floats, -32768), hn::Set(floats, 32767));
        const auto whole =
            hn::ConvertTo(hn::RebindToSigned<Tag>(), hn::Sub(hn::Add(clipped, rounder), rounder));
        hn::StoreU(hn::DemoteTo(shorts, whole), shorts, into + index);
    }
}

void quantize(const f32* samples, usize count, f32 gain, i16* into) {
    const hn::ScalableTag<f32> wide;
    const usize tail = count - count % hn::Lanes(wide);
    quantizeRun(wide, samples, tail, gain, into);
    quantizeRun(hn::CappedTag<f32, 1>(), samples + tail, count - tail, gain, into + tail);
}

} // namespace Caffeine::Tools::Sound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace Caffeine::Tools::Sound {

HWY_EXPORT(findPeak);
HWY_EXPORT(quantize);

f32 peakOf(Samples samples) {
    return HWY_DYNAMIC_DISPATCH(findPeak)(samples.data(), samples.size());
}

void toPcm16(Samples samples, f32 gain, i16* into) {
    HWY_DYNAMIC_DISPATCH(quantize)(samples.data(), samples.size(), gain, into);
}

} // namespace Caffeine::Tools::Sound
#endif
