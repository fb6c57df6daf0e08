#include "audio/TrackDecoder.hpp"

#include "audio/Parameters.hpp"
#include "audio/PayloadReader.hpp"
#include "core/Failure.hpp"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include <cerrno>

namespace Caffeine::Audio {
namespace {

class PcmDecoder final : public TrackDecoder {
public:
    explicit PcmDecoder(const Assets::AudioStream& stream)
        : m_sound(stream.metadata), m_reader(stream) {}

    Result<u32> decode(u32 first, u32 frames, Planes out) override {
        // A power of two, so no frame lies across two chunks.
        const u64 frameBytes = m_sound.channels * (m_sound.bitsPerSample / 8U);
        const Result<Bytes> bytes = m_reader.bytesFrom(first * frameBytes);
        CF_TRY(bytes);
        frames = std::min(frames, static_cast<u32>(bytes->size() / frameBytes));
        if (frames == 0) return failure("the samples end at frame {}", first);
        decodePcm(bytes->data(), m_sound.channels, m_sound.bitsPerSample, frames, out);
        return frames;
    }

private:
    Assets::AudioMetadata m_sound;
    PayloadReader m_reader;
};

class VorbisDecoder final : public TrackDecoder {
public:
    explicit VorbisDecoder(const Assets::AudioStream& stream)
        : m_stream(stream), m_reader(stream) {}
    ~VorbisDecoder() override {
        if (m_isOpen) ov_clear(&m_file);
    }

    Status start() {
        m_isOpen = ov_open_callbacks(this, &m_file, nullptr, 0, {read, seek, nullptr, tell}) == 0;
        CF_TRY(m_readStatus);
        return m_isOpen ? Status{} : Error{"the payload is not Ogg Vorbis"};
    }

    Result<u32> decode(u32 first, u32 frames, Planes out) override {
        f32** planes = nullptr;
        const bool isThere = first == m_frame || ov_pcm_seek(&m_file, first) == 0;
        const long count =
            isThere ? ov_read_float(&m_file, &planes, static_cast<int>(frames), nullptr) : 0;
        CF_TRY(m_readStatus);
        if (count <= 0) return failure("the Vorbis data is damaged at frame {}", first);
        const vorbis_info& info = *ov_info(&m_file, -1);
        const Assets::AudioMetadata& sound = m_stream.metadata;
        if (info.channels != sound.channels || info.rate != sound.sampleRate) {
            return failure(
                "the Vorbis data has {} channels at {} Hz, but the metadata says {} at {}",
                info.channels, info.rate, sound.channels, sound.sampleRate);
        }
        for (int channel = 0; channel < info.channels; ++channel) {
            std::transform(
                planes[channel], planes[channel] + count, channel == 0 ? out.left : out.right,
                [](f32 sample) { return clampedOr(sample, -kMaxOvershoot, kMaxOvershoot, 0.0f); });
        }
        m_frame = first + static_cast<u32>(count);
        return static_cast<u32>(count);
    }

private:
    /// A lossy decode of a loud track passes ±1, but only damage takes it this far.
    static constexpr f32 kMaxOvershoot = 4.0f;

    static usize read(void* into, usize size, usize count, void* context) {
        auto& self = *static_cast<VorbisDecoder*>(context);
        const Result<Bytes> bytes = self.m_reader.bytesFrom(self.m_offset);
        // vorbisfile tells a failed read from the end of the file by errno.
        errno = bytes ? 0 : EIO;
        if (!bytes) {
            self.m_readStatus = bytes.error();
            return 0;
        }
        count = std::min(count, bytes->size() / size);
        std::copy_n(bytes->data(), count * size, static_cast<u8*>(into));
        self.m_offset += count * size;
        return count;
    }

    static int seek(void* context, ogg_int64_t offset, int whence) {
        auto& self = *static_cast<VorbisDecoder*>(context);
        const u64 base = whence == SEEK_SET   ? 0
                         : whence == SEEK_CUR ? self.m_offset
                                              : self.m_stream.payloadSize;
        self.m_offset = base + static_cast<u64>(offset);
        return 0;
    }

    static long tell(void* context) {
        return static_cast<long>(static_cast<VorbisDecoder*>(context)->m_offset);
    }

    const Assets::AudioStream& m_stream;
    PayloadReader m_reader;
    Status m_readStatus;
    u64 m_offset = 0;
    OggVorbis_File m_file{};
    bool m_isOpen = false;
    u32 m_frame = 0;
};

} // namespace

Result<std::unique_ptr<TrackDecoder>> TrackDecoder::open(const Assets::AudioStream& stream) {
    if (stream.metadata.audioFormat() == Assets::AudioFormat::PCM) {
        return std::unique_ptr<TrackDecoder>(std::make_unique<PcmDecoder>(stream));
    }
    auto decoder = std::make_unique<VorbisDecoder>(stream);
    CF_TRY(decoder->start());
    return std::unique_ptr<TrackDecoder>(std::move(decoder));
}

} // namespace Caffeine::Audio
