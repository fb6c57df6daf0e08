// Ogg Opus, by RFC 7845. libsndfile is not used here: it refuses streams that were cut without
// being encoded again.
#include "core/Failure.hpp"
#include "sound/Comments.hpp"
#include "sound/OggPages.hpp"

#include <opus_multistream.h>

namespace Caffeine::Tools::Sound {
namespace {

/// Opus counts frames at this rate, whatever rate it is decoded at.
constexpr i32 kOpusClockRate = 48000;
constexpr i32 kLongestOpusPacket = kOpusClockRate * 120 / 1000;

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

/// The lowest rate that Opus decodes at and that holds all of the encoder's input.
u32 opusDecodingRate(u32 inputRate) {
    for (const u32 rate : {8000U, 12000U, 16000U, 24000U}) {
        if (inputRate != 0 && inputRate <= rate) return rate;
    }
    return kOpusClockRate;
}

/// Finds, on the 48 kHz clock, which of the frames in a stream's packets are to be heard.
struct OpusClock {
    i64 start = 0;
    i64 end = 0;
    i64 decoded = 0;
    /// The stamp of the first frame, which is negative where the start was cut off.
    std::optional<i64> origin;

    void add(const ogg_packet& packet, i64 frames) {
        constexpr i64 kFarStamp = i64{1} << 60;
        end = decoded += frames;
        if (packet.granulepos == -1) return;
        const i64 stamp = std::clamp<i64>(packet.granulepos, -kFarStamp, kFarStamp);
        if (!origin) {
            origin = packet.e_o_s ? std::max<i64>(stamp - decoded, 0) : stamp - decoded;
            start -= std::min<i64>(*origin, 0);
        }
        if (packet.e_o_s) end = std::min(stamp - *origin, decoded);
    }
};

class OggOpusDecoder final : public SoundDecoder {
public:
    Status open(Bytes file) {
        std::vector<u8> head;
        OpusClock clock;
        usize number = 0;
        const auto isFinished = scanOgg(file, [&](ogg_packet& packet) {
            const Bytes bytes(packet.packet, packet.bytes);
            if (number == 0) head.assign(bytes.begin(), bytes.end());
            if (number == 1) m_comments = readOpusTags(bytes);
            if (number++ < 2) return;
            const int frames = opus_packet_get_nb_samples(
                bytes.data(), static_cast<i32>(bytes.size()), kOpusClockRate);
            clock.add(packet, std::max(frames, 0));
            if (bytes.empty()) return;
            m_packets.insert(m_packets.end(), bytes.begin(), bytes.end());
            m_packetBounds.push_back(m_packets.size());
        });
        CF_TRY(isFinished);
        m_isFinished = *isFinished;
        if (number < 2 || !start(head)) return failure("the Opus header is damaged or cut short");
        clock.start += loadUnaligned<u16>(&head[10]);
        const i64 step = kOpusClockRate / info.sampleRate;
        m_leadFrames = clock.start / step;
        info.frames = std::max<i64>(clock.end - clock.start, 0) / step;
        m_block.resize(kLongestOpusPacket * info.speakers.size());
        return rewind();
    }

    Status survey(CookContext& context) override {
        if (!m_isFinished) context.warn(kUnfinishedOgg);
        info.loop = m_comments.loop(info, kOpusClockRate, context);
        return {};
    }

    Status rewind() override {
        opus_multistream_decoder_ctl(m_decoder.get(), OPUS_RESET_STATE);
        m_packet = 0;
        m_toSkip = m_leadFrames;
        return {};
    }

    Result<Samples> next() override {
        while (m_packet + 1 < m_packetBounds.size()) {
            const usize first = m_packetBounds[m_packet++];
            const int frames =
                opus_multistream_decode_float(m_decoder.get(), &m_packets[first],
                                              static_cast<i32>(m_packetBounds[m_packet] - first),
                                              m_block.data(), kLongestOpusPacket, 0);
            if (frames < 0) return failure("the Opus stream is damaged: {}", opus_strerror(frames));
            const i64 skipped = std::min<i64>(frames, m_toSkip);
            m_toSkip -= skipped;
            const usize channels = info.speakers.size();
            if (skipped == frames) continue;
            return Samples(m_block).subspan(skipped * channels, (frames - skipped) * channels);
        }
        return Samples();
    }

private:
    bool start(std::vector<u8>& head) {
        constexpr usize kFamily = 18;
        constexpr usize kMapping = 21;
        if (head.size() <= kFamily) return false;
        const u8 channels = head[9];
        const u8 family = head[kFamily];
        if (family == 0) {
            head.resize(kFamily + 1);
            head.insert(head.end(), {1, static_cast<u8>(channels - 1), 0, 1});
        }
        if (head.size() < kMapping + channels) return false;
        info.sampleRate = opusDecodingRate(loadUnaligned<u32>(&head[12]));
        info.speakers = family == 1 ? vorbisSpeakers(channels) : waveSpeakers(channels);
        m_decoder.reset(opus_multistream_decoder_create(static_cast<i32>(info.sampleRate), channels,
                                                        head[kFamily + 1], head[kFamily + 2],
                                                        head.data() + kMapping, nullptr));
        const i32 gain = loadUnaligned<i16>(&head[16]);
        return m_decoder && opus_multistream_decoder_ctl(m_decoder.get(), OPUS_SET_GAIN_REQUEST,
                                                         gain) == OPUS_OK;
    }

    std::vector<u8> m_packets;
    std::vector<usize> m_packetBounds{0};
    usize m_packet = 0;
    i64 m_leadFrames = 0;
    i64 m_toSkip = 0;
    bool m_isFinished = false;
    Comments m_comments;
    std::vector<f32> m_block;
    std::unique_ptr<OpusMSDecoder, decltype(&opus_multistream_decoder_destroy)> m_decoder{
        nullptr, opus_multistream_decoder_destroy};
};

} // namespace

OpenedSound openOpus(Bytes file) {
    return openAs<OggOpusDecoder>(file);
}

} // namespace Caffeine::Tools::Sound
