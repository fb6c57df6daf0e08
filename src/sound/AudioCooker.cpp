#include <caffeine/sound/AudioEncoder.hpp>

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/io/Vorbis.hpp>

#include "core/Ascii.hpp"
#include "core/Failure.hpp"
#include "sound/Conversion.hpp"
#include "sound/SampleKernels.hpp"
#include "sound/SoundWriter.hpp"
#include "sound/WaveChunks.hpp"

#include <FLAC/format.h>
#include <mpg123.h>
#include <opus.h>
#include <sndfile.h>
#include <soxr.h>
#include <vorbis/codec.h>

#include <cmath>

namespace Caffeine::Tools {
namespace {

using Assets::AudioFormat;
using Assets::AudioMetadata;

/// Raise this when the same source and options cook to other bytes.
constexpr u32 kAudioRevision = 3;
constexpr u32 kMinTargetSampleRate = 1000;

Option sampleRateOption(u32& field) {
    const Option number = numberOption("audio.sample-rate", "The rate to resample to, in Hz", field,
                                       kMinTargetSampleRate, Assets::kMaxSampleRate);
    Option option = number;
    option.choices += ", or source";
    option.get = [&field, get = number.get] {
        return field == AudioEncodeOptions::kSourceSampleRate ? "source" : get();
    };
    option.set = [&field, set = number.set](std::string_view text) -> Status {
        if (lowerCase(text) == "source") {
            field = AudioEncodeOptions::kSourceSampleRate;
        } else if (const Status valid = set(text); !valid) {
            return failure("{}, or source", valid.error().message);
        }
        return {};
    };
    return option;
}

/// What a source will be once it is cooked.
Result<AudioMetadata> planSound(const Sound::SoundInfo& source, const AudioEncodeOptions& options) {
    const u32 rate = options.targetSampleRate == AudioEncodeOptions::kSourceSampleRate
                         ? source.sampleRate
                         : options.targetSampleRate;
    const auto rescale = [&](u64 frame) { return Sound::rescale(frame, source.sampleRate, rate); };
    const u64 frames = source.frames == 0 ? 0 : std::max<u64>(rescale(source.frames), 1);
    if (frames > Sound::kMaxFrames) {
        return failure("{} frames at {} Hz would be {} at {} Hz; the limit is {}", source.frames,
                       source.sampleRate, frames, rate, Sound::kMaxFrames);
    }
    const bool isLong =
        source.frames >= u64{AudioEncodeOptions::kAutoVorbisSeconds} * source.sampleRate;
    const bool isVorbis = options.format == AudioEncodeOptions::Format::OGG_VORBIS ||
                          (options.format == AudioEncodeOptions::Format::Auto && isLong);
    AudioMetadata sound{
        .sampleRate = rate,
        .channels = static_cast<u16>(options.mono || source.speakers.size() == 1 ? 1 : 2),
        .bitsPerSample = 16,
        .sampleCount = static_cast<u32>(frames),
        .codec = static_cast<u32>(isVorbis ? AudioFormat::Vorbis : AudioFormat::PCM)};
    if (source.loop) {
        sound.loopEnd = std::max(static_cast<u32>(rescale(source.loop->end)), 1U);
        sound.loopStart =
            std::min(static_cast<u32>(rescale(source.loop->start)), sound.loopEnd - 1);
    }
    return sound;
}

/// The gain that brings the converted sound's peak to `wanted`.
Result<f32> normalizingGain(Sound::SoundDecoder& decoder, const AudioMetadata& sound, f32 wanted,
                            CookContext& context) {
    // Below the last bit of a 24-bit recording there is only rounding noise.
    constexpr f32 kSilence = 0x1p-24f;
    const Debug::ProfileScope scope("audio.measure");
    f32 peak = 0;
    CF_TRY(Sound::convertSound(decoder, sound, [&](Sound::Samples block) {
        peak = std::max(peak, Sound::peakOf(block));
    }));
    if (peak >= kSilence) return wanted / peak;
    context.note("the sound is silent, so it is not normalised");
    return 1.0f;
}

Result<Buffer> encodeSound(Sound::SoundDecoder& decoder, const AudioMetadata& sound,
                           const AudioEncodeOptions& options, CookContext& context) {
    // Lossy decoders and the resampler overshoot a loud master a little, which nobody can act on.
    constexpr f32 kAudibleClipping = 1.42f;
    const Result<f32> gain = options.normalizeGain > 0
                                 ? normalizingGain(decoder, sound, options.normalizeGain, context)
                                 : 1.0f;
    CF_TRY(gain);
    const bool isVorbis = sound.audioFormat() == AudioFormat::Vorbis;
    const Debug::ProfileScope scope(isVorbis ? "audio.convertToVorbis" : "audio.convertToPcm");
    const auto writer = isVorbis ? Sound::makeVorbisWriter(sound, options.vorbisQuality)
                                 : Sound::makePcmWriter(sound);
    CF_TRY(writer);
    f32 peak = 0;
    CF_TRY(Sound::convertSound(decoder, sound, [&](Sound::Samples block) {
        peak = std::max(peak, Sound::peakOf(block));
        (*writer)->write(block, *gain);
    }));
    if (peak * *gain > kAudibleClipping) {
        context.warn(fmt::format("peaks up to {:.1f} dB over full scale are clipped; lower the "
                                 "level, or set normalize",
                                 20 * std::log10(peak * *gain)));
    }
    return (*writer)->finish();
}

Result<Buffer> makePayload(Sound::SoundDecoder& decoder, const AudioMetadata& sound,
                           const AudioEncodeOptions& options, CookContext& context) {
    const Sound::SoundInfo& source = decoder.info;
    if (source.frames == 0) context.warn("the sound has no samples");
    if (source.speakers.size() > 2) {
        context.note(fmt::format("{} channels are mixed down to {}", source.speakers.size(),
                                 sound.channels));
    }
    if (!source.playableVorbis.empty() && sound.audioFormat() == AudioFormat::Vorbis &&
        source.speakers.size() == sound.channels && options.normalizeGain == 0) {
        if (source.sampleRate == sound.sampleRate) return Buffer::copyOf(source.playableVorbis);
        context.note(fmt::format("encoded again to go from {} Hz to {} Hz; with a sample-rate of "
                                 "\"source\" it is stored as it is",
                                 source.sampleRate, sound.sampleRate));
    }
    return encodeSound(decoder, sound, options, context);
}

} // namespace

std::unique_ptr<Cooker> AudioCooker::clone() const {
    return std::make_unique<AudioCooker>(*this);
}

std::vector<std::string> AudioCooker::extensions() const {
    return {".wav", ".mp3", ".ogg", ".oga", ".opus", ".flac", ".aif", ".aiff", ".aifc"};
}

std::string AudioCooker::version() const {
    return fmt::format("{}; {}; libFLAC {}; libmpg123 API {}; {}; {}; {}", kAudioRevision,
                       sf_version_string(), FLAC__VERSION_STRING, MPG123_API_VERSION,
                       vorbis_version_string(), opus_get_version_string(), soxr_version());
}

std::vector<Option> AudioCooker::options() {
    return {
        choiceOption("audio.format", "How to store it; auto is ogg from 10 seconds up",
                     {"pcm16", "ogg", "auto"}, m_options.format),
        sampleRateOption(m_options.targetSampleRate),
        switchOption("audio.mono", "Mix down to one channel", m_options.mono),
        numberOption("audio.normalize", "The peak to scale to, linear; 0 keeps the level",
                     m_options.normalizeGain, 0.0f, 1.0f),
        numberOption("audio.vorbis-quality", "The quality of Vorbis that is encoded, as for oggenc",
                     m_options.vorbisQuality, -1.0f, 10.0f),
        switchOption("audio.zstd", "Compress PCM16 with zstd", m_options.compress),
    };
}

u64 AudioCooker::estimateMemory(const CookContext& context) const {
    constexpr u64 kCodecBytes = 8 << 20;
    const u64 least = context.source.size() + kCodecBytes;
    CookContext scratch{.fileName = context.fileName, .source = context.source};
    const auto decoder = Sound::openSoundHeader(scratch);
    if (!decoder) return least;
    // A FLAC file that gives no length has about one frame to a byte.
    if ((*decoder)->info.frames == 0) (*decoder)->info.frames = context.source.size();
    const auto sound = planSound((*decoder)->info, m_options);
    if (!sound) return least;
    if (sound->audioFormat() == AudioFormat::Vorbis) return least + sound->pcmBytes() / 2;
    return least + sound->pcmBytes() * (m_options.compress ? 2 : 1);
}

Result<IO::CafContents> AudioCooker::cook(CookContext& context) const {
    const auto decoder = Sound::openSound(context);
    CF_TRY(decoder);
    const auto sound = planSound((*decoder)->info, m_options);
    CF_TRY(sound);
    auto payload = makePayload(**decoder, *sound, m_options, context);
    CF_TRY(payload);

    IO::CafContents contents{.type = type(), .payload = std::move(*payload)};
    // A stream is read in pieces, straight from the file.
    if (m_options.compress && sound->audioFormat() == AudioFormat::PCM)
        contents.flags = Assets::kCafCompressed;
    contents.setMetadata(*sound);
    return contents;
}

Result<std::vector<Fact>> AudioCooker::inspect(const IO::CafView& caf) const {
    const auto sound = AudioMetadata::read(caf);
    CF_TRY(sound);
    const bool isVorbis = sound->audioFormat() == AudioFormat::Vorbis;
    if (isVorbis) CF_TRY(IO::checkVorbis(caf.payload, *sound));
    return std::vector<Fact>{
        {"codec", std::string(isVorbis ? "Vorbis" : "PCM")},
        {"sampleRate", u64{sound->sampleRate}},
        {"channels", u64{sound->channels}},
        {"bitsPerSample", u64{sound->bitsPerSample}},
        {"sampleCount", u64{sound->sampleCount}},
        {"seconds", static_cast<f64>(sound->sampleCount) / sound->sampleRate},
        {"loopStart", u64{sound->loopStart}},
        {"loopEnd", u64{sound->loopEnd}},
    };
}

Status AudioCooker::checkLayout(const IO::CafView& caf) const {
    CF_TRY(AudioMetadata::read(caf));
    return {};
}

Result<Buffer> AudioCooker::exportAs(const IO::CafView& caf, std::string_view extension) const {
    const auto sound = AudioMetadata::read(caf);
    CF_TRY(sound);
    if (sound->audioFormat() == AudioFormat::PCM) {
        if (extension != ".wav") return failure("a PCM sound can be exported as .wav");
        return Sound::writeWave(*sound, caf.payload);
    }
    if (extension == ".ogg") return Buffer::copyOf(caf.payload);
    if (extension != ".wav") return failure("a Vorbis sound can be exported as .wav or .ogg");
    const auto pcm = IO::decodeVorbis(caf.payload, *sound);
    CF_TRY(pcm);
    return Sound::writeWave(*sound, *pcm);
}

ConversionResult AudioEncoder::encode(std::string_view inputPath, std::string_view outputPath,
                                      const AudioEncodeOptions& opts) {
    return cookFile(AudioCooker(opts), inputPath, outputPath);
}

} // namespace Caffeine::Tools
