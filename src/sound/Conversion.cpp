#include "sound/Conversion.hpp"

#include "core/Failure.hpp"
#include "sound/SampleKernels.hpp"

#include <soxr.h>

#include <cmath>
#include <numeric>

namespace Caffeine::Tools::Sound {
namespace {

/// Gives `sink` the sound's frames, mixed down to `channels`.
Status decodeAndMix(SoundDecoder& decoder, u32 channels, const SampleSink& sink) {
    // Far past any real level, and low enough that no sum of samples overflows.
    constexpr f32 kLoudest = 1e12f;
    CF_TRY(decoder.rewind());
    const SoundInfo& info = decoder.info;
    Downmix downmix(info.speakers, channels);
    std::vector<f32> finite;
    for (u64 done = 0; done < info.frames;) {
        const Result<Samples> block = decoder.next();
        CF_TRY(block);
        if (block->empty()) {
            return failure("the file is cut short: it claims {} frames, but has {}", info.frames,
                           done);
        }
        const u64 frames = std::min(block->size() / info.speakers.size(), info.frames - done);
        Samples samples = block->first(frames * info.speakers.size());
        const auto isWild = [](f32 sample) { return !(std::abs(sample) <= kLoudest); };
        if (isWild(peakOf(samples))) {
            finite.resize(samples.size());
            std::replace_copy_if(samples.begin(), samples.end(), finite.begin(), isWild, 0.0f);
            samples = finite;
        }
        sink(downmix.apply(samples));
        done += frames;
    }
    return {};
}

/// What the resampler hears beyond the sound's ends. That is silence, except where a loop touches
/// an end: there it is the loop's other end, as otherwise the seam would click.
struct Margins {
    std::vector<f32> before;
    std::vector<f32> after;
};

Result<Margins> loopMargins(SoundDecoder& decoder, const Assets::AudioMetadata& target) {
    // Past the reach of the resampler's filter, in frames at the lower of the two rates.
    constexpr u64 kFilterReach = 256;
    const SoundInfo& info = decoder.info;
    const u64 reach = kFilterReach * (info.sampleRate / target.sampleRate + 1);
    Margins margins;
    if (!info.loop || (info.loop->start != 0 && info.loop->end != info.frames)) return margins;

    // Positions from here on are in samples.
    const u64 start = info.loop->start * target.channels;
    const u64 end = info.loop->end * target.channels;
    const u64 kept = std::min(end - start, reach * target.channels);
    std::vector<f32> head;
    std::vector<f32> tail;
    u64 position = 0;
    CF_TRY(decodeAndMix(decoder, target.channels, [&](Samples block) {
        const auto keep = [&](std::vector<f32>& into, u64 from) {
            const auto at = [&](u64 sample) {
                return block.data() +
                       (std::clamp(sample, position, position + block.size()) - position);
            };
            into.insert(into.end(), at(from), at(from + kept));
        };
        keep(head, start);
        keep(tail, end - kept);
        position += block.size();
    }));

    for (u64 done = 0; done < reach * target.channels; done += kept) {
        if (start == 0) margins.before.insert(margins.before.end(), tail.begin(), tail.end());
        if (info.loop->end == info.frames)
            margins.after.insert(margins.after.end(), head.begin(), head.end());
    }
    // The sound must start on a frame at both rates.
    const usize period =
        usize{info.sampleRate} / std::gcd(info.sampleRate, target.sampleRate) * target.channels;
    margins.before.insert(margins.before.begin(),
                          (period - margins.before.size() % period) % period, 0.0f);
    return margins;
}

/// Resamples what is pushed, and passes on the target's count of frames after `skippedFrames`.
class Resampler {
public:
    Resampler(u32 sourceRate, const Assets::AudioMetadata& target, u64 skippedFrames,
              const SampleSink& sink)
        : m_sink(sink), m_channels(target.channels), m_toSkip(skippedFrames),
          m_toPass(target.sampleCount), m_block(kBlockFrames * target.channels) {
        // Above this quality, soxr picks its arithmetic by the processor.
        const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
        const soxr_runtime_spec_t oneThread = soxr_runtime_spec(1);
        m_soxr.reset(soxr_create(sourceRate, target.sampleRate, target.channels, &m_error, nullptr,
                                 &quality, &oneThread));
    }

    void push(Samples input) {
        while (!input.empty() && m_toPass != 0 && !m_error) {
            usize used = 0;
            usize made = 0;
            m_error = soxr_process(m_soxr.get(), input.data(), input.size() / m_channels, &used,
                                   m_block.data(), kBlockFrames, &made);
            input = input.subspan(used * m_channels);
            const u64 skipped = std::min<u64>(made, m_toSkip);
            const u64 passed = std::min(made - skipped, m_toPass);
            m_toSkip -= skipped;
            m_toPass -= passed;
            if (passed != 0)
                m_sink(Samples(m_block).subspan(skipped * m_channels, passed * m_channels));
        }
    }

    Status finish() {
        const std::vector<f32> silence(kBlockFrames * m_channels);
        while (m_toPass != 0 && !m_error) {
            push(silence);
        }
        if (m_error) return failure("cannot resample: {}", m_error);
        return {};
    }

private:
    const SampleSink& m_sink;
    usize m_channels;
    u64 m_toSkip;
    u64 m_toPass;
    std::vector<f32> m_block;
    soxr_error_t m_error = nullptr;
    std::unique_ptr<soxr, decltype(&soxr_delete)> m_soxr{nullptr, soxr_delete};
};

} // namespace

Status convertSound(SoundDecoder& decoder, const Assets::AudioMetadata& target,
                    const SampleSink& sink) {
    const u32 sourceRate = decoder.info.sampleRate;
    if (sourceRate == target.sampleRate) return decodeAndMix(decoder, target.channels, sink);

    const auto margins = loopMargins(decoder, target);
    CF_TRY(margins);
    const u64 lead =
        rescale(margins->before.size() / target.channels, sourceRate, target.sampleRate);
    Resampler resampler(sourceRate, target, lead, sink);
    resampler.push(margins->before);
    CF_TRY(decodeAndMix(decoder, target.channels, [&](Samples block) { resampler.push(block); }));
    resampler.push(margins->after);
    return resampler.finish();
}

} // namespace Caffeine::Tools::Sound
