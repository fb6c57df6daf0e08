// Predicts the error of each BC7 mode, partition and rotation from moments alone.
//
// A line's error has three parts: the texels' distance from the line, the rounding of their places
// along it to an index, and the rounding of its endpoints. The constants for the last two were
// tuned on a mix of photographs, sprites, interface art and normal maps.

#if defined(CF_BLOCKS_BC7_PREDICT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CF_BLOCKS_BC7_PREDICT_INL
#undef CF_BLOCKS_BC7_PREDICT_INL
#else
#define CF_BLOCKS_BC7_PREDICT_INL
#endif

#include "texture/blocks/Bc7Tours.hpp"
#include "texture/blocks/Moments-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::Blocks::HWY_NAMESPACE {

/// By mode: the squared error that rounding the endpoints adds to each channel of a block.
inline constexpr std::array<f32, 8> kEndpointLoss{135, 11, 45, 3, 38, 4.6F, 2, 43};
/// Opacity fixes the parity bits.
inline constexpr f32 kOpaqueMode6EndpointLoss = 3.3F;
inline constexpr f32 kMode4AlphaEndpointLoss = 9;

/// By mode, for those with partitions: the error along the lines for each unit of spread.
inline constexpr std::array<f32, 8> kIndexLoss{0.0216F, 0.0204F, 0.16F, 0.095F, 0, 0, 0, 0.07F};
/// The same for modes 4 and 5, with indices of 2 and 3 bits.
inline constexpr f32 kCoarseIndexLoss = 0.07F;
inline constexpr f32 kFineIndexLoss = 0.012F;
/// The share of a measured error that least squares leaves.
inline constexpr f32 kAfterFitting = 0.9F;
/// The share of the whole block's error along its line that a good partition leaves, at most.
inline constexpr f32 kAfterSplitting = 0.6F;

/// The parts of a line's error that follow from moments.
struct LineCost {
    Floats offLine;
    /// Proportional to the error along the line, if the texels are spread evenly.
    Floats spread;

    HWY_INLINE LineCost plus(const LineCost& other) const {
        return {offLine + other.offLine, spread + other.spread};
    }
};

/// How many texels equal the one to their left or the one above.
inline Floats countRepeats(const TexelWords& texels) {
    Floats repeats = floats(0);
    CF_UNROLLED for (int at = 1; at < 16; ++at) {
        const int left = at % 4 == 0 ? at - 4 : at - 1;
        const int above = at < 4 ? left : at - 4;
        const auto isRepeat = hn::Or(texels[at] == texels[left], texels[at] == texels[above]);
        repeats += hn::IfThenElseZero(hn::RebindMask(kFloats, isRepeat), floats(1));
    }
    return repeats;
}

struct SubsetSize {
    f32 count;
    f32 perCount;
    f32 spreadPerTrace;
};

/// By number of texels. Two texels lie on the endpoints, and more reach further from their mean.
inline constexpr auto kSubsetSizes = [] {
    std::array<SubsetSize, 17> sizes{};
    for (usize texels = 1; texels < sizes.size(); ++texels) {
        const auto count = static_cast<f32>(texels);
        sizes[texels] = {count, 1 / count, std::max(0.07F * (count - 2) / count, 0.0F)};
    }
    return sizes;
}();

/// The error along a line with indices of 2, 3 and 4 bits.
struct IndexErrors {
    Floats coarse;
    Floats fine;
    Floats finest;
};

/// Moments cannot tell a ramp from a few distinct colours, which indices hit almost exactly. This
/// rounds the texels' real places along a line, in units of the square root of `squaredUnit`.
inline IndexErrors measureIndexErrors(const std::array<Floats, 16>& places, Floats squaredUnit) {
    Floats lowest = places[0];
    Floats highest = places[0];
    for (const Floats& place : places) {
        lowest = hn::Min(lowest, place);
        highest = hn::Max(highest, place);
    }
    const Floats extent = highest - lowest;
    const Floats toFixed = floats(1024) / hn::Max(extent, floats(1));
    constexpr std::array<f32, 3> kSteps{3, 7, 15};
    std::array<Floats, 3> sums{floats(0), floats(0), floats(0)};
    for (const Floats& place : places) {
        const Floats fixed = nearest((place - lowest) * toFixed);
        CF_UNROLLED for (usize width = 0; width < 3; ++width) {
            const Floats toIndex = floats(kSteps[width] / 1024);
            const Floats miss = subtractProduct(nearestProduct(fixed, toIndex), fixed, toIndex);
            sums[width] = addProduct(sums[width], miss, miss);
        }
    }
    const Floats scale = extent * extent / hn::Max(squaredUnit, floats(1));
    return {sums[0] * scale * floats(kAfterFitting / 9),
            sums[1] * scale * floats(kAfterFitting / 49),
            sums[2] * scale * floats(kAfterFitting / 225)};
}

/// For `count` texels, leaving out the channel `skipped`.
template <int Channels>
HWY_INLINE LineCost costOfLine(const ChannelMatrix<Channels>& scatter, int count,
                               int skipped = -1) {
    // The variance off the principal axis is close to the sum of the 2x2 principal minors over the
    // trace, which needs no eigenvector.
    const int first = skipped == 0 ? 1 : 0;
    Floats trace = scatter.at(first, first);
    Floats minors = floats(0);
    CF_UNROLLED for (int a = 1; a < Channels; ++a) {
        if (a == skipped || a == first) continue;
        minors += trace * scatter.at(a, a);
        trace += scatter.at(a, a);
        CF_UNROLLED for (int b = 0; b < Channels; ++b) {
            if (b < a && b != skipped) minors -= scatter.at(a, b) * scatter.at(a, b);
        }
    }
    const Floats offLine = minors / hn::Max(trace, floats(1));
    const SubsetSize& size = kSubsetSizes[count];
    return {offLine * floats(size.perCount), trace * floats(size.spreadPerTrace)};
}

/// Keeps each lane's best candidates, in order.
class Shortlist {
public:
    explicit Shortlist(usize length) : m_length(length) {
        for (usize rank = 0; rank < length; ++rank)
            m_keys[rank] = floats(0x1p100F);
    }

    static HWY_INLINE Floats keyOf(Floats error, Bc7Variant variant, u32 detail) {
        const u32 choice = static_cast<u32>(variant) << Bc7Candidate::kDetailBits | detail;
        const Words bits = hn::BitCast(kWords, error) & words(~Bc7Candidate::kChoiceMask);
        return hn::BitCast(kFloats, bits | words(choice));
    }

    HWY_INLINE void offer(Floats key) {
        for (usize rank = 0; rank < m_length; ++rank) {
            const Floats held = m_keys[rank];
            m_keys[rank] = hn::Min(held, key);
            key = hn::Max(held, key);
        }
    }

    Floats best() const { return m_keys[0]; }

    void store(const Batch<u16>& batch, Bc7Candidate* candidates) const {
        for (usize rank = 0; rank < m_length; ++rank) {
            const auto keys = lanesOf(hn::BitCast(kWords, m_keys[rank]));
            for (usize lane = 0; lane < batch.size; ++lane) {
                candidates[batch.items[lane] * m_length + rank] = {keys[lane]};
            }
        }
    }

private:
    usize m_length;
    std::array<Floats, kMaxBc7Candidates> m_keys;
};

/// For opaque blocks with three channels, and for the rest with four.
template <int Channels>
class Bc7Predictor {
public:
    Bc7Predictor(const TexelWords& texels, Bc7Shortlist options) : m_shortlist(options.length) {
        auto whole = Moments<Channels>::none();
        for (int at = 0; at < 16; ++at) {
            m_texels[at] = unpackColor<Channels>(texels[at]);
            whole.add(m_texels[at]);
        }
        m_whole = whole;
        m_variety = hn::Max(floats(1) - countRepeats(texels) * floats(options.gainPerRepeat),
                            floats(0.05F));
        m_roundedChannels = floats(0);
        CF_UNROLLED for (int c = 0; c < Channels; ++c) {
            const Flags isExact =
                hn::Or(whole.sums[c] == floats(0), whole.sums[c] == floats(16 * 255));
            m_isRounded[c] = choose(isExact, floats(0), floats(1));
            m_roundedChannels += m_isRounded[c];
        }
        offerOneSubset();
        offerTwoSubsets(twoSubsetTour(options.allTwoSubsets));
        if constexpr (kOpaque) {
            if (options.threeSubsets) offerThreeSubsets(threeSubsetTour());
        }
    }

    const Shortlist& shortlist() const { return m_shortlist; }

private:
    using enum Bc7Variant;
    static constexpr bool kOpaque = Channels == 3;

    /// Never below 1, so that keys are ordinary positive floats.
    static HWY_INLINE Floats endpointLoss(Floats channels, f32 perChannel) {
        return channels * floats(perChannel) + floats(1);
    }

    HWY_INLINE void offer(Floats error, Bc7Variant variant, u32 detail) {
        m_shortlist.offer(Shortlist::keyOf(error, variant, detail));
    }

    /// The endpoint loss of a mode, and a prohibitive one where that alone rules the mode out.
    HWY_INLINE Floats lossIfPromising(Floats loss, Flags isPromising) const {
        return choose(isPromising, loss, floats(0x1p90F));
    }

    /// Along the principal axis of the first `Used` channels.
    template <int Used>
    HWY_INLINE IndexErrors measureAlongAxis(const ChannelMatrix<Channels>& scatter) const {
        ChannelMatrix<Used> part;
        std::copy_n(scatter.entries.begin(), part.entries.size(), part.entries.begin());
        const Color<Used> axis = principalAxis<Used>(part);
        std::array<Floats, 16> places;
        for (int at = 0; at < 16; ++at)
            places[at] = dot<Used>(m_texels[at], axis);
        return measureIndexErrors(places, dot<Used>(axis, axis));
    }

    HWY_INLINE IndexErrors measureAlpha() const {
        std::array<Floats, 16> places;
        for (int at = 0; at < 16; ++at)
            places[at] = m_texels[at][Channels - 1];
        return measureIndexErrors(places, floats(1));
    }

    static HWY_INLINE IndexErrors estimate(Floats spread) {
        return {spread * floats(kCoarseIndexLoss), spread * floats(kFineIndexLoss), floats(0)};
    }

    HWY_INLINE void offerOneSubset() {
        const auto scatter = m_whole.scatter(floats(16));
        m_alongWhole = measureAlongAxis<Channels>(scatter);
        offer(costOfLine(scatter, 16).offLine + m_alongWhole.finest +
                  endpointLoss(m_roundedChannels,
                               kOpaque ? kOpaqueMode6EndpointLoss : kEndpointLoss[6]),
              kOpaque ? Mode6Opaque : Mode6, 0);
        CF_UNROLLED for (int apart = 0; apart < Channels; ++apart) {
            const LineCost cost = costOfLine(scatter, 16, apart);
            const IndexErrors color =
                apart == 3 ? measureAlongAxis<3>(scatter) : estimate(cost.spread);
            const IndexErrors alone =
                apart == 3
                    ? measureAlpha()
                    : estimate(scatter.at(apart, apart) * floats(kSubsetSizes[16].spreadPerTrace));
            const Floats colors = m_roundedChannels - m_isRounded[apart];
            const Floats mode5 = cost.offLine + endpointLoss(colors, kEndpointLoss[5]);
            const Floats mode4 = cost.offLine + endpointLoss(colors, kEndpointLoss[4]) +
                                 m_isRounded[apart] * floats(kMode4AlphaEndpointLoss);
            const u32 rotation = static_cast<u32>(apart + 1) % 4;
            offer(mode5 + color.coarse + alone.coarse, Mode5, rotation);
            offer(mode4 + color.coarse + alone.fine, Mode4, rotation);
            offer(mode4 + color.fine + alone.coarse, Mode4FineColor, rotation);
        }
    }

    HWY_INLINE Floats splitError(const LineCost& cost, f32 perSpread, Floats alongWhole) const {
        return cost.offLine + hn::Min(cost.spread * (floats(perSpread) * m_variety),
                                      alongWhole * floats(kAfterSplitting));
    }

    HWY_INLINE void travel(const Bc7Tour::Stop& stop, Moments<Channels>& moments) const {
        for (u32 left = stop.added; left != 0; left &= left - 1) {
            moments.add(m_texels[std::countr_zero(left)]);
        }
        for (u32 left = stop.removed; left != 0; left &= left - 1) {
            moments.remove(m_texels[std::countr_zero(left)]);
        }
    }

    static HWY_INLINE LineCost costOf(const Moments<Channels>& moments, int count) {
        return costOfLine(moments.scatter(floats(kSubsetSizes[count].count)), count);
    }

    HWY_NOINLINE void offerTwoSubsets(const Bc7Tour& tour) {
        const Floats leastLoss = endpointLoss(m_roundedChannels, kEndpointLoss[kOpaque ? 3 : 7]);
        const Flags isPromising = m_shortlist.best() > leastLoss;
        if (hn::AllFalse(kFloats, isPromising)) return;
        const Floats coarseLoss = lossIfPromising(leastLoss, isPromising);
        const Floats fineLoss =
            lossIfPromising(endpointLoss(m_roundedChannels, kEndpointLoss[1]), isPromising);
        auto half = Moments<Channels>::none();
        for (const Bc7Tour::Stop& stop : tour.stops) {
            travel(stop, half);
            const LineCost cost =
                costOf(half, stop.count).plus(costOf(m_whole.without(half), 16 - stop.count));
            offer(splitError(cost, kIndexLoss[kOpaque ? 3 : 7], m_alongWhole.coarse) + coarseLoss,
                  kOpaque ? Mode3 : Mode7, stop.partition);
            if (kOpaque)
                offer(splitError(cost, kIndexLoss[1], m_alongWhole.fine) + fineLoss, Mode1,
                      stop.partition);
        }
    }

    HWY_NOINLINE void offerThreeSubsets(const Bc7Tour& tour) {
        const Floats leastLoss = endpointLoss(m_roundedChannels, kEndpointLoss[2]);
        const Flags isPromising = m_shortlist.best() > leastLoss * floats(2);
        if (hn::AllFalse(kFloats, isPromising)) return;
        const Floats coarseLoss = lossIfPromising(leastLoss, isPromising);
        const Floats fineLoss =
            lossIfPromising(endpointLoss(m_roundedChannels, kEndpointLoss[0]), isPromising);
        std::array<LineCost, kMaxTourStops> costs;
        auto subset = Moments<Channels>::none();
        for (usize at = 0; at < tour.stops.size(); ++at) {
            travel(tour.stops[at], subset);
            costs[at] = costOf(subset, tour.stops[at].count);
        }
        for (u32 partition = 0; partition < 64; ++partition) {
            const auto& stops = tour.subsets[partition];
            const LineCost cost = costs[stops[0]].plus(costs[stops[1]]).plus(costs[stops[2]]);
            offer(splitError(cost, kIndexLoss[2], m_alongWhole.coarse) + coarseLoss, Mode2,
                  partition);
            if (partition < 16)
                offer(splitError(cost, kIndexLoss[0], m_alongWhole.fine) + fineLoss, Mode0,
                      partition);
        }
    }

    std::array<Color<Channels>, 16> m_texels;
    Moments<Channels> m_whole;
    /// 0 for a channel that is all 0 or all 255, which endpoints of any width store exactly.
    Color<Channels> m_isRounded;
    Floats m_roundedChannels;
    /// Below 1 where texels repeat, since those can share an index without error.
    Floats m_variety;
    IndexErrors m_alongWhole;
    Shortlist m_shortlist;
};

inline void predictBc7(const BlockTile& tile, std::span<const u16> blocks, bool areOpaque,
                       Bc7Shortlist shortlist, Bc7Candidate* candidates) {
    for (usize first = 0; first < blocks.size(); first += kLanes) {
        const Batch<u16> batch(blocks, first);
        const TexelWords texels = loadTexels(tile, batch.items);
        if (areOpaque) {
            Bc7Predictor<3>(texels, shortlist).shortlist().store(batch, candidates);
        } else {
            Bc7Predictor<4>(texels, shortlist).shortlist().store(batch, candidates);
        }
    }
}

} // namespace Caffeine::Tools::Blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
