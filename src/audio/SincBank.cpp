// Filter design after J. F. Kaiser, "Nonrecursive digital filter design using the I0-sinh window
// function" (1974).
#include "audio/SincBank.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace Caffeine::Audio {
namespace {

/// The promise is 70 dB. The rest is for the error of interpolating between rows.
constexpr f64 kStopBandDecibels = 76.0;
/// Rows for each frame of the slower rate, as a power of two. Interpolating between 32 leaves
/// images 76 dB down.
constexpr int kBasePhaseBits = 5;
/// A voice uses the filter of the next band up, which with 8 costs it up to a ninth of its
/// bandwidth.
constexpr u32 kBandsPerOctave = 8;

f64 besselI0(f64 x) {
    f64 sum = 1.0;
    f64 term = 1.0;
    for (f64 k = 1.0; term > 1e-9 * sum; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

void fillRows(f32* rows, u32 taps, u32 phases, f64 step) {
    constexpr f64 kPi = std::numbers::pi;
    constexpr f64 kBeta = 0.1102 * (kStopBandDecibels - 8.7);
    const f64 transition = (kStopBandDecibels - 7.95) / (2.285 * 2.0 * kPi * taps);
    const f64 cutoff = 0.5 / step - transition / 2.0;
    const f64 reach = taps / 2.0;
    for (u32 phase = 0; phase <= phases / 2; ++phase) {
        f32* row = rows + phase * taps;
        f64 sum = 0.0;
        for (u32 tap = 0; tap < taps; ++tap) {
            const f64 x = tap - (reach - 1.0) - static_cast<f64>(phase) / phases;
            const f64 angle = 2.0 * kPi * cutoff * x;
            const f64 window = besselI0(kBeta * std::sqrt(1.0 - (x / reach) * (x / reach)));
            row[tap] = static_cast<f32>(window * (x == 0.0 ? 1.0 : std::sin(angle) / angle));
            sum += row[tap];
        }
        for (u32 tap = 0; tap < taps; ++tap) {
            row[tap] = static_cast<f32>(row[tap] / sum);
        }
        if (phase != phases - phase) {
            std::reverse_copy(row, row + taps, rows + (phases - phase) * taps);
        }
    }
}

} // namespace

const SincBank& SincBank::instance() {
    // Never destroyed: a mixer in a static object may still be running when statics are torn down.
    static const SincBank* const bank = new SincBank;
    return *bank;
}

SincBank::SincBank() {
    for (u32 octave = 1; octave <= kMaxStep; octave *= 2) {
        for (u32 band = 0; band < (octave < kMaxStep ? kBandsPerOctave : 1); ++band) {
            const f64 step = octave * (1.0 + static_cast<f64>(band) / kBandsPerOctave);
            const auto taps = static_cast<u32>(alignUp(static_cast<usize>(kBaseTaps * step), 16));
            const auto phaseBits =
                static_cast<u32>(std::max(1, kBasePhaseBits - std::countr_zero(octave)));
            Buffer storage(((usize{1} << phaseBits) + 1) * taps * sizeof(f32));
            auto* rows = reinterpret_cast<f32*>(storage.data());
            fillRows(rows, taps, 1U << phaseBits, step);
            m_bands.push_back(
                {static_cast<u64>(step * kOneFrame), {rows, taps, phaseBits}, std::move(storage)});
        }
    }
}

const SincFilter& SincBank::filterFor(u64 step) const {
    return std::partition_point(m_bands.begin(), m_bands.end(),
                                [step](const Band& band) { return band.maxStep < step; })
        ->filter;
}

u64 stepFor(u32 sourceRate, u32 outputRate, f32 pitch) {
    const f64 step = std::min<f64>(static_cast<f64>(sourceRate) / outputRate * pitch, kMaxStep);
    return static_cast<u64>(std::ceil(step * kOneFrame));
}

} // namespace Caffeine::Audio
