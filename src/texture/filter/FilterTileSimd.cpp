// A separable filter over planes of floats, down the columns first. Every result is the same
// sequence of IEEE operations on every target: no fused multiply-add, no estimate and no sum across
// lanes.

#include "texture/filter/FilterTile.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/filter/FilterTileSimd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "texture/filter/TexelCodes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::HWY_NAMESPACE {
namespace {

/// The weight of a transparent texel: too little to tint a visible one, but enough that a wholly
/// transparent area keeps its colour.
constexpr f32 kLeastWeight = 0x1p-22f;
/// How many vectors the sum down the columns works on at once.
constexpr usize kColumnVectors = 4;
constexpr isize kPrefetchRows = 4;
constexpr usize kMirroredTaps = 12;

/// Parts two consecutive vectors into their even and their odd floats.
HWY_INLINE void storeParted(Floats first, Floats second, f32* even, f32* odd) {
#if HWY_TARGET == HWY_SCALAR
    hn::Store(first, df, even);
    hn::Store(second, df, odd);
#else
    hn::Store(hn::ConcatEven(df, second, first), df, even);
    hn::Store(hn::ConcatOdd(df, second, first), df, odd);
#endif
}

/// Lanczos-3 on an even size, the usual case: every result has the same symmetric weights.
bool isMirrored(const AxisFilter& filter) {
    return filter.isUniform && filter.taps == kMirroredTaps;
}

/// Sets the first `Parts` of a to d to the sum over taps of `weight(tap) * load(tap, part)`.
template <bool IsMirrored, usize Parts, typename Weight, typename Load>
HWY_INLINE void sumTaps(usize taps, const Weight& weight, const Load& load, Floats& a, Floats& b,
                        Floats& c, Floats& d) {
    const auto term = [&](usize tap, usize part) {
        if (!IsMirrored) return hn::Mul(weight(tap), load(tap, part));
        return hn::Mul(weight(tap), hn::Add(load(tap, part), load(kMirroredTaps - 1 - tap, part)));
    };
    const auto addTap = [&](usize tap) {
        a = hn::Add(a, term(tap, 0));
        b = hn::Add(b, term(tap, 1));
        c = hn::Add(c, term(tap, 2));
        if (Parts == 4) d = hn::Add(d, term(tap, 3));
    };
    a = term(0, 0);
    b = term(0, 1);
    c = term(0, 2);
    d = Parts == 4 ? term(0, 3) : a;
    if constexpr (IsMirrored) {
        HWY_UNROLL(5)
        for (usize tap = 1; tap < kMirroredTaps / 2; ++tap)
            addTap(tap);
    } else {
        for (usize tap = 1; tap < taps; ++tap)
            addTap(tap);
    }
}

template <bool HasAlpha>
class TileFilter {
public:
    TileFilter(const FilterPass& pass, TileBounds tile)
        : m_pass(pass), m_tile(tile),
          m_sourceSize(pass.linearSource.empty() ? pass.source.size() : pass.linearSource.size()),
          m_firstColumn(pass.columns.firstTexels[tile.left]),
          m_span(alignUp(pass.columns.firstTexels[alignUp(tile.right, kFilterLanes) - 1] +
                             pass.columns.taps - m_firstColumn,
                         kFilterLanes)),
          m_rowFloats(alignUp(m_span * kPlanes, kFilterLanes * kColumnVectors)),
          m_scratch(((pass.rows.taps + 1) * m_rowFloats + m_span) * sizeof(f32)) {
        for (usize slot = 0; slot < pass.rows.taps; ++slot) {
            m_window[slot] = scratchRow(slot + 1);
            std::fill(m_window[slot] + m_span * kPlanes, m_window[slot] + m_rowFloats, 0.0f);
        }
    }

    void run() {
        const AxisFilter& rows = m_pass.rows;
        const auto taps = static_cast<isize>(rows.taps);
        const isize firstRow = rows.firstTexels[m_tile.top];
        isize nextRow = firstRow;
        // Drawn art has large areas whose rows are all alike, and those need no filtering.
        isize likeRowsFrom = firstRow;
        for (usize y = m_tile.top; y < m_tile.bottom; ++y) {
            for (; nextRow < rows.firstTexels[y] + taps; ++nextRow) {
                prefetchRow(nextRow + kPrefetchRows);
                if (nextRow == firstRow || !repeatsRowAbove(nextRow)) likeRowsFrom = nextRow;
                std::rotate(m_window, m_window + 1, m_window + taps);
                if (nextRow - taps < likeRowsFrom) loadRow(sourceRow(nextRow), m_window[taps - 1]);
            }
            if (y > m_tile.top && rows.firstTexels[y - 1] >= likeRowsFrom) {
                repeatResultAbove(y);
            } else {
                filterRow(y);
            }
        }
    }

private:
    static constexpr usize kPlanes = HasAlpha ? 4 : 3;

    /// The column sums come first, then the window's rows, then one span of RGBA8.
    f32* scratchRow(usize index) {
        return reinterpret_cast<f32*>(m_scratch.data()) + index * m_rowFloats;
    }

    usize sourceRow(isize position) const {
        return resolveEdge(position, m_sourceSize.height, m_pass.settings.edge);
    }

    /// The part of a source row's span that lies inside the image: its texels, or one plane's
    /// floats.
    Bytes innerSpan(isize position, usize plane) const {
        const usize y = sourceRow(position);
        const u8* row = m_pass.linearSource.empty()
                            ? m_pass.source.row(y)
                            : reinterpret_cast<const u8*>(m_pass.linearSource.row(y, plane));
        return {row + std::max<isize>(m_firstColumn, 0) * 4,
                row + std::min<isize>(m_firstColumn + m_span, m_sourceSize.width) * 4};
    }

    usize sourcePlanes() const { return m_pass.linearSource.empty() ? 1 : kPlanes; }
    bool isInsideSource() const {
        return m_firstColumn >= 0 && m_firstColumn + m_span <= m_sourceSize.width;
    }

    /// The processor does not foresee reads that jump a whole row of the image.
    void prefetchRow(isize position) const {
        for (usize plane = 0; plane < sourcePlanes(); ++plane) {
            const Bytes span = innerSpan(position, plane);
            for (usize at = 0; at < span.size(); at += Buffer::kAlignment)
                hwy::Prefetch(&span[at]);
        }
    }

    bool repeatsRowAbove(isize position) const {
        if (m_pass.settings.edge == TextureEdge::Wrap && !isInsideSource()) return false;
        for (usize plane = 0; plane < sourcePlanes(); ++plane) {
            if (asText(innerSpan(position, plane)) != asText(innerSpan(position - 1, plane)))
                return false;
        }
        return true;
    }

    void repeatResultAbove(usize y) const {
        const usize left = m_tile.left;
        const usize count = m_tile.right - left;
        std::copy_n(m_pass.result.row(y - 1) + left * 4, count * 4,
                    m_pass.result.row(y) + left * 4);
        LinearImage& linear = m_pass.linearResult;
        for (usize plane = 0; plane < kPlanes && !linear.empty(); ++plane) {
            std::copy_n(linear.row(y - 1, plane) + left, count, linear.row(y, plane) + left);
        }
    }

    /// Copies this tile's span of a source row, with what lies past its ends.
    template <typename Value>
    void copySpan(const Value* row, Value* span) const {
        const isize width = m_sourceSize.width;
        const isize begin = std::max<isize>(-m_firstColumn, 0);
        const isize end = std::min<isize>(m_span, width - m_firstColumn);
        if (m_pass.settings.edge == TextureEdge::Clamp) {
            // In whole vectors; what this overshoots is written again below.
            const hn::Rebind<Value, FloatTag> d;
            const auto lanes = static_cast<isize>(hn::Lanes(d));
            for (isize at = m_span; at > end; at -= lanes) {
                hn::Store(hn::Set(d, row[width - 1]), d, span + at - lanes);
            }
            std::fill(span, span + begin, row[0]);
        } else {
            wrapSpan(row, span, begin, end);
        }
        std::copy(row + (m_firstColumn + begin), row + (m_firstColumn + end), span + begin);
    }

    /// Fills a span before `begin` and from `end` on, from the other end of the row.
    template <typename Value>
    void wrapSpan(const Value* row, Value* span, isize begin, usize end) const {
        usize column = 0;
        for (usize at = end; at < m_span; ++at) {
            span[at] = row[column];
            column = column + 1 == m_sourceSize.width ? 0 : column + 1;
        }
        column = 0;
        for (isize at = begin - 1; at >= 0; --at) {
            column = (column == 0 ? m_sourceSize.width : column) - 1;
            span[at] = row[column];
        }
    }

    void loadRow(usize y, f32* planes) {
        if (!m_pass.linearSource.empty()) {
            for (usize plane = 0; plane < kPlanes; ++plane) {
                copySpan(m_pass.linearSource.row(y, plane), planes + plane * m_span);
            }
            return;
        }
        const auto* texels = reinterpret_cast<const i32*>(m_pass.source.row(y));
        if (isInsideSource()) {
            texels += m_firstColumn;
        } else {
            auto* span = reinterpret_cast<i32*>(scratchRow(m_pass.rows.taps + 1));
            copySpan(texels, span);
            texels = span;
        }
        if (m_pass.settings.usage == TextureUsage::Color) {
            linearize<true>(texels, planes);
        } else {
            linearize<false>(texels, planes);
        }
    }

    template <bool IsSrgb>
    static HWY_INLINE Floats toLinear(Floats code) {
        return IsSrgb ? srgbToLinear(code) : hn::Mul(code, splat(1.0f / 255));
    }

    template <bool IsSrgb>
    void linearize(const i32* texels, f32* planes) const {
        const usize span = m_span;
        const bool isWeighted = HasAlpha && m_pass.settings.weightsByAlpha;
        for (usize x = 0; x < span; x += hn::Lanes(df)) {
            const Ints packed = hn::LoadU(di, texels + x);
            Floats red = toLinear<IsSrgb>(channelOf<0>(packed));
            Floats green = toLinear<IsSrgb>(channelOf<1>(packed));
            Floats blue = toLinear<IsSrgb>(channelOf<2>(packed));
            if constexpr (HasAlpha) {
                const Floats alpha =
                    hn::Max(toLinear<false>(channelOf<3>(packed)), splat(kLeastWeight));
                hn::Store(alpha, df, planes + 3 * span + x);
                if (isWeighted) {
                    red = hn::Mul(red, alpha);
                    green = hn::Mul(green, alpha);
                    blue = hn::Mul(blue, alpha);
                }
            }
            hn::Store(red, df, planes + x);
            hn::Store(green, df, planes + span + x);
            hn::Store(blue, df, planes + 2 * span + x);
        }
    }

    /// Sums the window into its even columns and then its odd ones, so that a step of two along
    /// the row is a plain load.
    template <bool IsMirrored>
    HWY_FLATTEN void sumColumns(usize y) {
        const usize lanes = hn::Lanes(df);
        const usize taps = m_pass.rows.taps;
        const usize rowFloats = m_rowFloats;
        f32 weights[kMostFilterTaps];
        const f32* rows[kMostFilterTaps];
        for (usize tap = 0; tap < (IsMirrored ? kMirroredTaps : taps); ++tap) {
            weights[tap] = m_pass.rows.weightsOf(tap)[y];
            rows[tap] = m_window[tap];
        }
        f32* even = scratchRow(0);
        f32* odd = even + rowFloats / 2;
        for (usize at = 0; at < rowFloats; at += lanes * kColumnVectors) {
            Floats a, b, c, d;
            sumTaps<IsMirrored, kColumnVectors>(
                taps, [&](usize tap) { return splat(weights[tap]); },
                [&](usize tap, usize part) { return hn::Load(df, rows[tap] + at + part * lanes); },
                a, b, c, d);
            storeParted(a, b, even + at / 2, odd + at / 2);
            storeParted(c, d, even + at / 2 + lanes, odd + at / 2 + lanes);
        }
    }

    /// `load(x, tap, plane)` gives the column sums under one tap of the results from `x` on.
    template <bool IsMirrored, typename Load>
    HWY_FLATTEN void sumRow(usize y, const Load& load) {
        const AxisFilter& columns = m_pass.columns;
        for (usize x = m_tile.left; x < m_tile.right; x += hn::Lanes(df)) {
            Floats red, green, blue, alpha;
            sumTaps<IsMirrored, kPlanes>(
                columns.taps, [&](usize tap) { return hn::LoadU(df, columns.weightsOf(tap) + x); },
                [&](usize tap, usize plane) { return load(x, tap, plane); }, red, green, blue,
                alpha);
            store(x, y, red, green, blue, alpha);
        }
    }

    void filterRow(usize y) {
        if (isMirrored(m_pass.rows)) {
            sumColumns<true>(y);
        } else {
            sumColumns<false>(y);
        }
        const f32* sums = scratchRow(0);
        const usize planeFloats = m_span / 2;
        const usize odd = m_rowFloats / 2;
        const auto step = [=, left = m_tile.left](usize x, usize tap, usize plane) {
            return hn::LoadU(df, sums + plane * planeFloats + tap % 2 * odd + tap / 2 + (x - left));
        };
        const auto gather = [&](usize x, usize tap, usize plane) {
            const Ints column = hn::Add(hn::LoadU(di, &m_pass.columns.firstTexels[x]),
                                        hn::Set(di, static_cast<i32>(tap - m_firstColumn)));
            const Ints half = hn::IfThenElseZero(hn::TestBit(column, hn::Set(di, 1)),
                                                 hn::Set(di, static_cast<i32>(odd)));
            return hn::GatherIndex(df, sums + plane * planeFloats,
                                   hn::Add(hn::ShiftRight<1>(column), half));
        };
        if (isMirrored(m_pass.columns)) return sumRow<true>(y, step);
        if (m_pass.columns.hasStepOfTwo) return sumRow<false>(y, step);
        sumRow<false>(y, gather);
    }

    HWY_INLINE void store(usize x, usize y, Floats red, Floats green, Floats blue,
                          Floats alpha) const {
        if (LinearImage& linear = m_pass.linearResult; !linear.empty()) {
            hn::Store(red, df, linear.row(y, 0) + x);
            hn::Store(green, df, linear.row(y, 1) + x);
            hn::Store(blue, df, linear.row(y, 2) + x);
            if constexpr (HasAlpha) hn::Store(alpha, df, linear.row(y, 3) + x);
        }
        const Ints texels = toTexels(red, green, blue, alpha);
        auto* to = reinterpret_cast<i32*>(m_pass.result.row(y)) + x;
        if (x + hn::Lanes(di) <= m_tile.right) return hn::StoreU(texels, di, to);
        i32 rest[kFilterLanes];
        hn::StoreU(texels, di, rest);
        std::copy_n(rest, m_tile.right - x, to);
    }

    HWY_INLINE Ints toTexels(Floats red, Floats green, Floats blue, Floats alpha) const {
        if (HasAlpha && m_pass.settings.weightsByAlpha) {
            // Just outside a shape the weights are negative, and the quotient is still its colour.
            const Floats least = splat(kLeastWeight / 2);
            const Floats scale =
                hn::Div(splat(1), hn::IfThenElse(hn::Lt(hn::Abs(alpha), least), least, alpha));
            red = hn::Mul(red, scale);
            green = hn::Mul(green, scale);
            blue = hn::Mul(blue, scale);
        }
        if (m_pass.settings.usage == TextureUsage::Normal) renormalize(red, green, blue);
        const bool isSrgb = m_pass.settings.usage == TextureUsage::Color;
        const Ints redGreen =
            hn::Or(toChannel<0>(toCode(red, isSrgb)), toChannel<1>(toCode(green, isSrgb)));
        const Floats alphaCode = HasAlpha ? toCode(alpha, false) : splat(255);
        return hn::Or(redGreen,
                      hn::Or(toChannel<2>(toCode(blue, isSrgb)), toChannel<3>(alphaCode)));
    }

    static HWY_INLINE Floats toCode(Floats value, bool isSrgb) {
        return isSrgb ? linearToSrgb(saturate(value)) : hn::Mul(saturate(value), splat(255));
    }

    const FilterPass& m_pass;
    TileBounds m_tile;
    ImageSize m_sourceSize;
    isize m_firstColumn; ///< Of the source; may be negative.
    usize m_span;        ///< Source columns that the tile reads.
    usize m_rowFloats;   ///< A span for each plane, padded.
    Buffer m_scratch;
    f32* m_window[kMostFilterTaps] =
        {}; ///< The source rows under the current result row, top first.
};

void filterTileKernel(const FilterPass& pass, TileBounds tile) {
    if (pass.settings.hasAlpha) {
        TileFilter<true>(pass, tile).run();
    } else {
        TileFilter<false>(pass, tile).run();
    }
}

} // namespace
} // namespace Caffeine::Tools::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace Caffeine::Tools {

HWY_EXPORT(filterTileKernel);

void filterTile(const FilterPass& pass, TileBounds tile) {
    HWY_DYNAMIC_DISPATCH(filterTileKernel)(pass, tile);
}

} // namespace Caffeine::Tools
#endif
