#pragma once

#include <caffeine/cook/Cooker.hpp>

namespace Caffeine::Tools {

struct AudioEncodeOptions {
    /// Auto is Vorbis for a sound of kAutoVorbisSeconds or more, and PCM16 for a shorter one.
    enum class Format { PCM16, OGG_VORBIS, Auto } format = Format::PCM16;
    u32 targetSampleRate = 44100; ///< In Hz, or kSourceSampleRate.
    bool mono = false;
    f32 normalizeGain = 0.0f; ///< The peak to scale to, linear, up to 1; 0 keeps the level.
    f32 vorbisQuality = 5.0f; ///< From -1 to 10, as for oggenc.
    bool compress = false;    ///< With zstd, if the sound is PCM16 and that makes it smaller.

    static constexpr u32 kSourceSampleRate = 0;
    static constexpr u32 kAutoVorbisSeconds = 10;
};

/// Cooks WAV, AIFF, FLAC, MP3, Ogg Vorbis and Opus to PCM16 or Vorbis. Threads: as for Cooker.
class AudioCooker final : public Cooker {
public:
    AudioCooker() = default;
    explicit AudioCooker(const AudioEncodeOptions& options) : m_options(options) {}

    std::unique_ptr<Cooker> clone() const override;
    Assets::AssetType type() const override { return Assets::AssetType::Audio; }
    std::vector<std::string> extensions() const override;
    std::string version() const override;
    std::vector<Option> options() override;
    u64 estimateMemory(const CookContext& context) const override;
    Result<IO::CafContents> cook(CookContext& context) const override;
    Result<std::vector<Fact>> inspect(const IO::CafView& caf) const override;
    Status checkLayout(const IO::CafView& caf) const override;
    /// As ".wav", or as ".ogg" if it is Vorbis.
    Result<Buffer> exportAs(const IO::CafView& caf, std::string_view extension) const override;

private:
    AudioEncodeOptions m_options;
};

/// Cooks one sound file into a .caf file. It has no state, so any threads may share one.
class AudioEncoder {
public:
    ConversionResult encode(std::string_view inputPath, std::string_view outputPath,
                            const AudioEncodeOptions& opts = {});
};

} // namespace Caffeine::Tools
