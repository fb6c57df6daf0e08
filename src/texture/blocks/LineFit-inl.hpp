// Fits a line of colours to each subset of a block: the search that every format shares.

#if defined(CF_BLOCKS_LINE_FIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CF_BLOCKS_LINE_FIT_INL
#undef CF_BLOCKS_LINE_FIT_INL
#else
#define CF_BLOCKS_LINE_FIT_INL
#endif

#include "texture/blocks/Endpoints-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::Blocks::HWY_NAMESPACE {

/// A value for each subset, of which each texel takes its own.
template <int Subsets>
using PerSubset = std::array<Floats, Subsets>;

/// Fill `texels`, `members` and `limits`, call fit(), then ask for errors or indices.
template <int Subsets, int Channels>
class LineFitter {
public:
    using Lines = std::array<Line<Channels>, Subsets>;

    std::array<Color<Channels>, 16> texels;
    /// For each subset but the first: 1 at its texels and 0 at the others.
    std::array<std::array<Floats, 16>, Subsets - 1> members;
    EndpointLimits limits = EndpointLimits::none();

    explicit LineFitter(const LineFormat& format)
        : m_solver(format), m_starts(format.starts),
          m_gridStep(static_cast<f32>(256 >> format.bits[0])),
          m_lastIndex(static_cast<f32>(format.lastIndex)),
          m_fullWeight(static_cast<f32>(format.fullWeight)),
          m_weightPerIndex(shortened(m_fullWeight / m_lastIndex)),
          m_truncation(format.truncates ? shortened((m_fullWeight - 1) / (2 * m_fullWeight)) : 0) {}

    HWY_NOINLINE void fit(FitEffort effort) {
        findAxes();
        m_exactIndices = effort.exactIndices;
        m_hasErrors = effort.starts > 1;
        for (int start = 0; start < effort.starts; ++start) {
            guessWeights(m_starts[start]);
            Lines lines = solve();
            for (int pass = 1; pass < effort.passes; ++pass) {
                chooseWeights(lines);
                lines = solve();
            }
            if (start == 0) m_lines = lines;
            if (!m_hasErrors) return;
            const PerSubset<Subsets> errors = measure(lines);
            if (start == 0) m_errors = errors;
            CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
                takeWhere<Channels>(errors[s] < m_errors[s], lines[s], m_lines[s]);
                m_errors[s] = hn::Min(errors[s], m_errors[s]);
            }
        }
    }

    const Lines& lines() const { return m_lines; }

    /// Each subset's squared error, exactly as the block will decode.
    PerSubset<Subsets> errors() { return m_hasErrors ? m_errors : measure(m_lines); }

    /// Counted from each line's `from`.
    HWY_NOINLINE std::array<Words, 16> indices() {
        if (m_exactIndices) {
            chooseExactWeights(m_lines);
        } else {
            chooseWeights(m_lines);
        }
        const Floats indexPerWeight = floats(m_lastIndex / m_fullWeight);
        std::array<Words, 16> indices;
        for (int at = 0; at < 16; ++at)
            indices[at] = toByte(m_weights[at] * indexPerWeight);
        return indices;
    }

private:
    using Values = PerSubset<Subsets>;

    /// The shortest line worth a first guess, in steps of the endpoints' grid, and how far along it
    /// to put texels that are closer together. Both were tuned on smooth gradients.
    static constexpr f32 kShortestLine = 1.75F;
    static constexpr f32 kNarrowPlace = 0.4F;

    /// To the nearest 1/256, so that products with small integers are exact.
    static f32 shortened(f32 value) { return (value + kRounder / 256) - kRounder / 256; }

    /// Makes the later subsets' values relative to the first's, as pick() wants them.
    static HWY_INLINE void makeRelative(Values& values) {
        CF_UNROLLED for (int s = 1; s < Subsets; ++s) values[s] -= values[0];
    }

    HWY_INLINE Floats pick(const Values& relative, int at) const {
        Floats value = relative[0];
        CF_UNROLLED for (int s = 1; s < Subsets; ++s) {
            value = addProduct(value, members[s - 1][at], relative[s]);
        }
        return value;
    }

    static HWY_INLINE Values zeros() {
        Values values;
        CF_UNROLLED for (Floats& value : values) value = floats(0);
        return values;
    }

    /// The first sum takes every texel, until separate() takes the other subsets out of it.
    HWY_INLINE void accumulate(Values& sums, Floats value, int at) const {
        sums[0] += value;
        CF_UNROLLED for (int s = 1; s < Subsets; ++s) {
            sums[s] = addProduct(sums[s], members[s - 1][at], value);
        }
    }

    static HWY_INLINE void separate(Values& sums) {
        CF_UNROLLED for (int s = 1; s < Subsets; ++s) sums[0] -= sums[s];
    }

    HWY_INLINE Floats weightOf(Floats index) const {
        return nearestProduct(index, floats(m_weightPerIndex));
    }

    /// Finds each texel's place on the principal axis of its subset, and each subset's extent.
    HWY_INLINE void findAxes() {
        std::array<Values, Channels> axes;
        Values shortest;
        auto rest = Moments<Channels>::none();
        for (const Color<Channels>& texel : texels)
            rest.add(texel);
        m_counts[0] = floats(16);
        CF_UNROLLED for (int s = Subsets - 1; s >= 0; --s) {
            auto moments = rest;
            if (s > 0) {
                moments = Moments<Channels>::none();
                Floats count = floats(0);
                for (int at = 0; at < 16; ++at) {
                    moments.add(texels[at], members[s - 1][at]);
                    count += members[s - 1][at];
                }
                m_counts[s] = count;
                m_counts[0] -= count;
                rest = rest.without(moments);
            }
            m_colorSums[s] = moments.sums;
            const Color<Channels> axis = principalAxis<Channels>(moments.scatter(m_counts[s]));
            Floats reach = floats(0);
            CF_UNROLLED for (int c = 0; c < Channels; ++c) {
                axes[c][s] = axis[c];
                reach += hn::Abs(axis[c]);
            }
            shortest[s] = hn::Max(reach * floats(m_gridStep * kShortestLine), floats(1));
        }
        CF_UNROLLED for (Values& component : axes) makeRelative(component);

        // Moving a texel this far takes it out of a subset's minimum or maximum.
        const Floats away = floats(0x1p22F);
        Values lowest;
        Values highest;
        CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
            lowest[s] = away;
            highest[s] = hn::Neg(away);
        }
        for (int at = 0; at < 16; ++at) {
            Floats place = texels[at][0] * pick(axes[0], at);
            CF_UNROLLED for (int c = 1; c < Channels; ++c) {
                place = addProduct(place, texels[at][c], pick(axes[c], at));
            }
            m_places[at] = place;
            Floats low = place;
            Floats high = place;
            CF_UNROLLED for (int s = 1; s < Subsets; ++s) {
                low = addProduct(low, members[s - 1][at], away);
                high = subtractProduct(high, members[s - 1][at], away);
                lowest[s] =
                    hn::Min(lowest[s], subtractProduct(place + away, members[s - 1][at], away));
                highest[s] =
                    hn::Max(highest[s], addProduct(place - away, members[s - 1][at], away));
            }
            lowest[0] = hn::Min(lowest[0], low);
            highest[0] = hn::Max(highest[0], high);
        }
        // Endpoints cannot be closer than their grid allows. Texels that are take inner indices of
        // a longer line, where the two endpoints refine each other.
        CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
            const Floats extent = highest[s] - lowest[s];
            const Floats widened = hn::Max(extent, shortest[s]);
            m_lowest[s] = lowest[s] - (widened - extent) * floats(kNarrowPlace);
            m_perExtent[s] = floats(1) / widened;
        }
    }

    HWY_INLINE void guessWeights(FitStart start) {
        const Floats steps = floats(m_lastIndex - start.low - start.high);
        Values scales;
        Values offsets;
        CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
            scales[s] = steps * m_perExtent[s];
            offsets[s] = floats(start.low) - m_lowest[s] * scales[s];
        }
        makeRelative(scales);
        makeRelative(offsets);
        const Floats lastIndex = floats(m_lastIndex);
        for (int at = 0; at < 16; ++at) {
            const Floats index = m_places[at] * pick(scales, at) + pick(offsets, at);
            m_weights[at] = weightOf(nearest(clampTo(index, lastIndex)));
        }
    }

    HWY_NOINLINE Lines solve() const {
        Values weights = zeros();
        Values squares = zeros();
        std::array<Values, Channels> products;
        CF_UNROLLED for (Values& product : products) product = zeros();
        for (int at = 0; at < 16; ++at) {
            CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
                const Floats weight = s == 0 ? m_weights[at] : m_weights[at] * members[s - 1][at];
                weights[s] += weight;
                squares[s] = addProduct(squares[s], weight, weight);
                CF_UNROLLED for (int c = 0; c < Channels; ++c) {
                    products[c][s] = addProduct(products[c][s], weight, texels[at][c]);
                }
            }
        }
        separate(weights);
        separate(squares);
        CF_UNROLLED for (Values& product : products) separate(product);
        Lines lines;
        CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
            WeightSums<Channels> sums;
            sums.weights = weights[s];
            sums.squares = squares[s];
            CF_UNROLLED for (int c = 0; c < Channels; ++c) sums.products[c] = products[c][s];
            lines[s] = m_solver.solve(m_counts[s], m_colorSums[s], sums, limits);
        }
        return lines;
    }

    /// Takes a texel to its place on its line, in indices.
    struct Projection {
        std::array<Values, Channels> directions;
        Values offsets;
        Values scales;
    };

    HWY_INLINE Projection projectionOnto(const Lines& lines) const {
        Projection projection;
        CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
            Floats squaredLength = floats(0);
            Floats offset = floats(0);
            CF_UNROLLED for (int c = 0; c < Channels; ++c) {
                const Floats direction = lines[s].to[c] - lines[s].from[c];
                projection.directions[c][s] = direction;
                squaredLength = addProduct(squaredLength, direction, direction);
                offset = addProduct(offset, floats(m_truncation) - lines[s].from[c], direction);
            }
            // On a line of no length any index will do; an inner one helps the next pass.
            projection.offsets[s] = choose(squaredLength == floats(0), floats(0.3F), offset);
            projection.scales[s] = floats(m_lastIndex) / hn::Max(squaredLength, floats(1));
        }
        CF_UNROLLED for (Values& direction : projection.directions) makeRelative(direction);
        makeRelative(projection.offsets);
        makeRelative(projection.scales);
        return projection;
    }

    HWY_INLINE Floats project(const Projection& projection, int at) const {
        Floats along = pick(projection.offsets, at);
        CF_UNROLLED for (int c = 0; c < Channels; ++c) {
            along = addProduct(along, texels[at][c], pick(projection.directions[c], at));
        }
        return along * pick(projection.scales, at);
    }

    /// A channel decodes to `nearest(origin + weight * slope)`.
    struct Palette {
        std::array<Values, Channels> origins;
        std::array<Values, Channels> slopes;
    };

    HWY_INLINE Palette paletteOf(const Lines& lines) const {
        // Slopes in 4096ths are exact for BC7, and near enough to round rightly for the rest.
        const Floats toFixed = floats(4096 / m_fullWeight);
        const Floats rounding = floats(0x1p-7F - m_truncation);
        Palette palette;
        CF_UNROLLED for (int c = 0; c < Channels; ++c) {
            CF_UNROLLED for (int s = 0; s < Subsets; ++s) {
                const Floats span = lines[s].to[c] - lines[s].from[c];
                palette.origins[c][s] = lines[s].from[c] + rounding;
                palette.slopes[c][s] = nearest(span * toFixed) * floats(0x1p-12F);
            }
            makeRelative(palette.origins[c]);
            makeRelative(palette.slopes[c]);
        }
        return palette;
    }

    HWY_INLINE Floats errorAt(const Palette& palette, Floats weight, int at) const {
        Floats error = floats(0);
        CF_UNROLLED for (int c = 0; c < Channels; ++c) {
            const Floats origin = pick(palette.origins[c], at) - texels[at][c];
            const Floats miss = nearest(addProduct(origin, weight, pick(palette.slopes[c], at)));
            error = addProduct(error, miss, miss);
        }
        return error;
    }

    HWY_NOINLINE void chooseWeights(const Lines& lines) {
        const Projection projection = projectionOnto(lines);
        const Floats lastIndex = floats(m_lastIndex);
        for (int at = 0; at < 16; ++at) {
            m_weights[at] = weightOf(nearest(clampTo(project(projection, at), lastIndex)));
        }
    }

    /// Tries the indices on both sides of each texel. Returns the errors.
    HWY_NOINLINE Values chooseExactWeights(const Lines& lines) {
        const Projection projection = projectionOnto(lines);
        const Palette palette = paletteOf(lines);
        const Floats lastLower = floats(m_lastIndex - 1);
        Values errors = zeros();
        for (int at = 0; at < 16; ++at) {
            const Floats index =
                nearest(clampTo(project(projection, at) - floats(0.5F), lastLower));
            const Floats lower = weightOf(index);
            const Floats upper = weightOf(index + floats(1));
            const Floats lowerError = errorAt(palette, lower, at);
            const Floats upperError = errorAt(palette, upper, at);
            m_weights[at] = choose(upperError < lowerError, upper, lower);
            accumulate(errors, hn::Min(lowerError, upperError), at);
        }
        separate(errors);
        return errors;
    }

    HWY_NOINLINE Values measure(const Lines& lines) {
        if (m_exactIndices) return chooseExactWeights(lines);
        chooseWeights(lines);
        const Palette palette = paletteOf(lines);
        Values errors = zeros();
        for (int at = 0; at < 16; ++at)
            accumulate(errors, errorAt(palette, m_weights[at], at), at);
        separate(errors);
        return errors;
    }

    EndpointSolver<Channels> m_solver;
    std::span<const FitStart> m_starts;
    f32 m_gridStep;
    f32 m_lastIndex;
    f32 m_fullWeight;
    f32 m_weightPerIndex;
    /// How far below the true blend the decoder's lies, on average.
    f32 m_truncation;
    bool m_exactIndices = false;
    bool m_hasErrors = false;

    Values m_counts;
    std::array<Color<Channels>, Subsets> m_colorSums;
    Values m_lowest;
    Values m_perExtent;
    std::array<Floats, 16> m_places;
    std::array<Floats, 16> m_weights;
    Lines m_lines;
    Values m_errors;
};

} // namespace Caffeine::Tools::Blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
