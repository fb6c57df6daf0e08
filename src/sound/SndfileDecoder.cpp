#include "core/Failure.hpp"
#include "io/ByteCursor.hpp"
#include "sound/WaveChunks.hpp"

#include <sndfile.h>

#include <mutex>

namespace Caffeine::Tools::Sound {
namespace {

/// Reads two runs of bytes as one file.
struct JoinedCursor {
    std::string head;
    Bytes rest;
    i64 position = 0;

    i64 size() const { return std::ssize(head) + std::ssize(rest); }

    i64 seek(i64 offset, int origin) {
        const i64 from = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? position : size();
        return offset < -from ? -1 : position = from + std::min(offset, size() - from);
    }

    i64 read(u8* into, i64 wanted) {
        i64 done = 0;
        i64 start = 0;
        for (const Bytes run : {asBytes(head), rest}) {
            IO::ByteCursor cursor{run};
            if (cursor.seek(position + done - start, SEEK_SET) >= 0) {
                done += static_cast<i64>(cursor.read(into + done, wanted - done));
            }
            start += std::ssize(run);
        }
        position += done;
        return done;
    }
};

class SndfileDecoder final : public SoundDecoder {
public:
    /// Leaves the speakers and the loop to the caller.
    Status open(std::string head, Bytes rest) {
        m_cursor = {std::move(head), rest};
        CF_TRY(rewind());
        info.sampleRate = m_format.samplerate;
        info.frames = m_format.frames;
        m_block.resize(kBlockFrames * std::min(channels(), kMaxChannels));
        return {};
    }

    u32 channels() const { return m_format.channels; }

    /// The sustain loop of an AIFF file.
    std::optional<Loop> instrumentLoop() {
        SF_INSTRUMENT instrument{};
        sf_command(m_file.get(), SFC_GET_INSTRUMENT, &instrument, sizeof instrument);
        if (instrument.loop_count == 0 || instrument.loops[0].mode == SF_LOOP_NONE) return {};
        return Loop{instrument.loops[0].start, instrument.loops[0].end};
    }

    Status rewind() override {
        SF_VIRTUAL_IO callbacks{[](void* cursor) { return from(cursor).size(); },
                                [](sf_count_t offset, int origin, void* cursor) {
                                    return from(cursor).seek(offset, origin);
                                },
                                [](void* into, sf_count_t size, void* cursor) {
                                    return from(cursor).read(static_cast<u8*>(into), size);
                                },
                                nullptr, [](void* cursor) { return from(cursor).position; }};
        m_file.reset();
        m_cursor.position = 0;
        m_format = {};
        // The reason for a failed open is a global of the library.
        static std::mutex opening;
        const std::lock_guard lock(opening);
        m_file.reset(sf_open_virtual(&callbacks, SFM_READ, &m_format, &m_cursor));
        if (!m_file) return failure("cannot read the sound: {}", sf_strerror(nullptr));
        return {};
    }

    Result<Samples> next() override {
        const sf_count_t frames = sf_readf_float(m_file.get(), m_block.data(), kBlockFrames);
        if (frames == 0 && sf_error(m_file.get()) != SF_ERR_NO_ERROR) {
            return failure("the sound is damaged: {}", sf_strerror(m_file.get()));
        }
        return Samples(m_block.data(), frames * channels());
    }

private:
    static JoinedCursor& from(void* cursor) { return *static_cast<JoinedCursor*>(cursor); }

    JoinedCursor m_cursor;
    SF_INFO m_format{};
    std::vector<f32> m_block;
    std::unique_ptr<SNDFILE, decltype(&sf_close)> m_file{nullptr, sf_close};
};

} // namespace

OpenedSound openWave(Bytes file, CookContext& context) {
    const auto chunks = readWaveChunks(file, context);
    CF_TRY(chunks);
    if (chunks->holdsMp3) {
        OpenedSound decoder = openMp3(chunks->data);
        if (decoder) (*decoder)->info.loop = chunks->loop;
        return decoder;
    }
    auto decoder = std::make_unique<SndfileDecoder>();
    CF_TRY(decoder->open(chunks->head, chunks->data));
    SoundInfo& info = decoder->info;
    info.speakers = waveSpeakers(decoder->channels(), chunks->channelMask);
    info.loop = asText(file).starts_with("FORM") ? decoder->instrumentLoop() : chunks->loop;
    // A count that is off by more than a block is wrong, as some writers leave it.
    if (chunks->adpcmFrames != 0 && chunks->adpcmFrames < info.frames &&
        info.frames - chunks->adpcmFrames < 2 * u64{chunks->adpcmBlockFrames}) {
        info.frames = chunks->adpcmFrames;
    }
    return {std::move(decoder)};
}

} // namespace Caffeine::Tools::Sound
