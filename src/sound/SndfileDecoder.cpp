#include "core/Failure.hpp"
#include "io/ByteCursor.hpp"
#include "sound/Comments.hpp"
#include "sound/OggPages.hpp"
#include "sound/WaveChunks.hpp"

#include <sndfile.h>

#include <mutex>

namespace Caffeine::Tools::Sound {
namespace {

class SndfileDecoder final : public SoundDecoder {
public:
    /// Leaves the speakers and the loop to the caller.
    Status open(Bytes file) {
        m_cursor = {file};
        CF_TRY(rewind());
        info.sampleRate = m_format.samplerate;
        info.frames = m_format.frames;
        m_block.resize(kBlockFrames * std::min(channels(), kMaxChannels));
        return {};
    }

    /// Opens a copy of `file` in which the size at `sizeOffset` reaches to the end.
    Status openUnsized(Bytes file, usize sizeOffset) {
        m_repaired = Buffer::copyOf(file);
        std::fill_n(&m_repaired[sizeOffset], sizeof(u32), u8{0xFF});
        return open(m_repaired);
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
        SF_VIRTUAL_IO callbacks{
            [](void* cursor) { return static_cast<sf_count_t>(from(cursor).bytes.size()); },
            [](sf_count_t offset, int origin, void* cursor) {
                return from(cursor).seek(offset, origin);
            },
            [](void* into, sf_count_t size, void* cursor) {
                return static_cast<sf_count_t>(from(cursor).read(into, size));
            },
            nullptr, [](void* cursor) { return static_cast<sf_count_t>(from(cursor).position); }};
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
    static IO::ByteCursor& from(void* cursor) { return *static_cast<IO::ByteCursor*>(cursor); }

    Buffer m_repaired;
    IO::ByteCursor m_cursor;
    SF_INFO m_format{};
    std::vector<f32> m_block;
    std::unique_ptr<SNDFILE, decltype(&sf_close)> m_file{nullptr, sf_close};
};

/// After its name, the packet has the encoder's name, a count and the comments, each with its size.
Comments readOpusTags(Bytes packet) {
    const auto take = [&packet](usize size) {
        const Bytes taken = packet.first(std::min(size, packet.size()));
        packet = packet.subspan(taken.size());
        return taken;
    };
    const auto takeNumber = [&take] {
        const Bytes digits = take(sizeof(u32));
        return digits.size() == sizeof(u32) ? loadUnaligned<u32>(digits.data()) : 0;
    };
    take(std::strlen("OpusTags"));
    take(takeNumber());
    Comments comments;
    for (u32 count = takeNumber(); count > 0 && !packet.empty(); --count) {
        comments.add(asText(take(takeNumber())));
    }
    return comments;
}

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
    CF_TRY(chunks->unsetSizeOffset ? decoder->openUnsized(file, chunks->unsetSizeOffset)
                                   : decoder->open(file));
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

OpenedSound openOpus(Bytes file, CookContext& context) {
    // Opus counts frames at this rate, whatever rate it is decoded at.
    constexpr u32 kOpusClockRate = 48000;
    Comments comments;
    const auto layout = scanOgg(file, [&](ogg_packet& packet) {
        if (packet.packetno == 1) comments = readOpusTags(Bytes(packet.packet, packet.bytes));
    });
    CF_TRY(layout);
    if (layout->streams != 1)
        return failure("the file has {} streams; export it as one", layout->streams);
    if (!layout->isFinished) context.warn(kUnfinishedOgg);

    auto decoder = std::make_unique<SndfileDecoder>();
    CF_TRY(decoder->open(file));
    decoder->info.speakers = vorbisSpeakers(decoder->channels());
    decoder->info.loop = comments.loop(decoder->info, kOpusClockRate, context);
    return {std::move(decoder)};
}

} // namespace Caffeine::Tools::Sound
