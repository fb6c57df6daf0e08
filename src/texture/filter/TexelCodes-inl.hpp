// Between the bytes of texels and the floats that the filter sums.

#if defined(CF_FILTER_TEXEL_CODES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CF_FILTER_TEXEL_CODES_INL
#undef CF_FILTER_TEXEL_CODES_INL
#else
#define CF_FILTER_TEXEL_CODES_INL
#endif

#include "texture/filter/AxisFilter.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<f32, kFilterLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr FloatTag df;
inline constexpr IntTag di;

HWY_INLINE Floats splat(f32 value) {
    return hn::Set(df, value);
}

template <typename... Higher>
HWY_INLINE Floats polynomial(Floats x, f32 constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return splat(constant);
    } else {
        return hn::Add(hn::Mul(polynomial(x, higher...), x), splat(constant));
    }
}

/// From 0..255 to 0..1. A minimax fit of the sRGB curve, within 0.05 of a code.
HWY_INLINE Floats srgbToLinear(Floats code) {
    const Floats curve = polynomial(code, 0.00106364353f, 0.000110116373f, 8.64225647e-06f,
                                    3.15924441e-08f, -2.72902429e-11f);
    return hn::IfThenElse(hn::Lt(code, splat(10.5f)), hn::Mul(code, splat(1 / 12.92f / 255)),
                          curve);
}

/// From 0..1 to 0..255. A minimax fit in the square root, within 0.09 of a code.
HWY_INLINE Floats linearToSrgb(Floats light) {
    const Floats curve = polynomial(hn::Sqrt(light), -10.228235f, 387.081673f, -357.717481f,
                                    518.090186f, -414.065991f, 131.922315f);
    return hn::IfThenElse(hn::Lt(light, splat(0.0031308f)), hn::Mul(light, splat(12.92f * 255)),
                          curve);
}

HWY_INLINE Floats saturate(Floats value) {
    return hn::Min(hn::Max(value, hn::Zero(df)), splat(1));
}

template <int Channel>
HWY_INLINE Floats channelOf(Ints texels) {
    return hn::ConvertTo(df, hn::And(hn::ShiftRight<Channel * 8>(texels), hn::Set(di, 255)));
}

/// `code` is from 0 to just over 255. Adding 2^23 leaves it, rounded, in the lowest bits.
template <int Channel>
HWY_INLINE Ints toChannel(Floats code) {
    const Ints rounded = hn::BitCast(di, hn::Add(code, splat(0x1p23f)));
    return hn::ShiftLeft<Channel * 8>(Channel == 0 ? hn::And(rounded, hn::Set(di, 255)) : rounded);
}

/// Three channels from 0 to 1 that stand for -1 to 1. A vector of no length points outwards.
HWY_INLINE void renormalize(Floats& x, Floats& y, Floats& z) {
    const Floats half = splat(0.5f);
    x = hn::Sub(x, half);
    y = hn::Sub(y, half);
    z = hn::Sub(z, half);
    const Floats squared = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
    // Rounding to bytes alone leaves a vector this long where opposites cancel.
    const Floats noise = splat(2e-5f);
    const auto isNull = hn::Lt(squared, noise);
    const Floats scale =
        hn::IfThenZeroElse(isNull, hn::Div(half, hn::Sqrt(hn::Max(squared, noise))));
    x = hn::Add(hn::Mul(x, scale), half);
    y = hn::Add(hn::Mul(y, scale), half);
    z = hn::IfThenElse(isNull, splat(1), hn::Add(hn::Mul(z, scale), half));
}

} // namespace Caffeine::Tools::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
