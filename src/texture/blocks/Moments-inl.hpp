// The first and second moments of a set of texels. All are integers below 2^24, so they are exact.

#if defined(CF_BLOCKS_MOMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CF_BLOCKS_MOMENTS_INL
#undef CF_BLOCKS_MOMENTS_INL
#else
#define CF_BLOCKS_MOMENTS_INL
#endif

#include "texture/blocks/Lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::Blocks::HWY_NAMESPACE {

template <int Channels>
using Color = std::array<Floats, Channels>;

template <int Channels>
HWY_INLINE Color<Channels> unpackColor(Words texel) {
    Color<Channels> color;
    CF_UNROLLED for (int c = 0; c < Channels; ++c) color[c] = channelOf(texel, c);
    return color;
}

/// Of the first `Channels` channels, on the terms of addProduct().
template <int Channels, typename AnyColor>
HWY_INLINE Floats dot(const AnyColor& a, const Color<Channels>& b) {
    Floats sum = a[0] * b[0];
    CF_UNROLLED for (int c = 1; c < Channels; ++c) sum = addProduct(sum, a[c], b[c]);
    return sum;
}

/// A symmetric matrix with a row for each channel.
template <int Channels>
struct ChannelMatrix {
    static constexpr int kSize = Channels * (Channels + 1) / 2;
    static constexpr int indexOf(int a, int b) {
        return a < b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b;
    }

    std::array<Floats, kSize> entries;

    HWY_INLINE Floats& at(int a, int b) { return entries[indexOf(a, b)]; }
    HWY_INLINE Floats at(int a, int b) const { return entries[indexOf(a, b)]; }
};

template <int Channels>
struct Moments {
    using Matrix = ChannelMatrix<Channels>;

    Color<Channels> sums;
    Matrix products;

    static HWY_INLINE Moments none() {
        Moments moments;
        CF_UNROLLED for (Floats& sum : moments.sums) sum = floats(0);
        CF_UNROLLED for (Floats& product : moments.products.entries) product = floats(0);
        return moments;
    }

    HWY_INLINE void add(const Color<Channels>& color) { addScaled(color, color); }

    HWY_INLINE void remove(const Color<Channels>& color) {
        CF_UNROLLED for (int a = 0; a < Channels; ++a) {
            sums[a] -= color[a];
            CF_UNROLLED for (int b = 0; b < Channels; ++b) {
                if (b > a) continue;
                products.at(a, b) = subtractProduct(products.at(a, b), color[a], color[b]);
            }
        }
    }

    /// Adds a texel where `times` is 1, and not where it is 0.
    HWY_INLINE void add(const Color<Channels>& color, Floats times) {
        Color<Channels> scaled;
        CF_UNROLLED for (int c = 0; c < Channels; ++c) scaled[c] = color[c] * times;
        addScaled(color, scaled);
    }

    HWY_INLINE Moments without(const Moments& part) const {
        Moments rest;
        CF_UNROLLED for (int c = 0; c < Channels; ++c) rest.sums[c] = sums[c] - part.sums[c];
        CF_UNROLLED for (int e = 0; e < Matrix::kSize; ++e) {
            rest.products.entries[e] = products.entries[e] - part.products.entries[e];
        }
        return rest;
    }

    /// The covariance of `count` texels, times the square of `count`.
    HWY_INLINE Matrix scatter(Floats count) const {
        Matrix matrix;
        CF_UNROLLED for (int a = 0; a < Channels; ++a) {
            CF_UNROLLED for (int b = 0; b < Channels; ++b) {
                if (b > a) continue;
                matrix.at(a, b) = subtractProduct(products.at(a, b) * count, sums[a], sums[b]);
            }
        }
        return matrix;
    }

private:
    HWY_INLINE void addScaled(const Color<Channels>& color, const Color<Channels>& scaled) {
        CF_UNROLLED for (int a = 0; a < Channels; ++a) {
            sums[a] += scaled[a];
            CF_UNROLLED for (int b = 0; b < Channels; ++b) {
                if (b <= a) products.at(a, b) = addProduct(products.at(a, b), scaled[a], color[b]);
            }
        }
    }
};

/// The direction of greatest variance, by power iteration from the most varied channel. Its
/// components are integers, so that a texel's product with it is exact.
template <int Channels>
HWY_INLINE Color<Channels> principalAxis(const ChannelMatrix<Channels>& scatter) {
    if constexpr (Channels == 1) return {floats(1)};
    Color<Channels> guess;
    Floats greatest = scatter.at(0, 0);
    CF_UNROLLED for (int c = 0; c < Channels; ++c) guess[c] = scatter.at(0, c);
    CF_UNROLLED for (int row = 1; row < Channels; ++row) {
        const Flags isGreater = scatter.at(row, row) > greatest;
        greatest = hn::Max(greatest, scatter.at(row, row));
        CF_UNROLLED for (int c = 0; c < Channels; ++c) {
            guess[c] = choose(isGreater, scatter.at(row, c), guess[c]);
        }
    }
    Color<Channels> axis;
    CF_UNROLLED for (int row = 0; row < Channels; ++row) {
        axis[row] = scatter.at(row, 0) * guess[0];
        CF_UNROLLED for (int c = 1; c < Channels; ++c) axis[row] += scatter.at(row, c) * guess[c];
    }
    const Floats scale = floats(256) / hn::Max(greatest * greatest, floats(1));
    CF_UNROLLED for (Floats& component : axis) component = nearest(component * scale);
    return axis;
}

} // namespace Caffeine::Tools::Blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
