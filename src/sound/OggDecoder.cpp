// An Ogg file is a chain of links, each of which may interleave several streams (RFC 3533). The
// codecs' decoders get one sound stream each.
#include "core/Failure.hpp"
#include "sound/OggPages.hpp"
#include "sound/SoundDecoder.hpp"

namespace Caffeine::Tools::Sound {
namespace {

constexpr usize kMaxOggLinks = 256;

using CodecOpener = OpenedSound (*)(Bytes);

/// Null for a stream that is not sound, such as a skeleton or cover art stored as video.
CodecOpener openerFor(const OggPage& first) {
    if (first.body.starts_with("\1vorbis")) return openVorbis;
    if (first.body.starts_with("OpusHead")) return openOpus;
    return first.body.starts_with("\177FLAC") ? openFlac : nullptr;
}

/// The first sound stream of a link.
struct OggLink {
    CodecOpener open;
    u32 serial;
    std::vector<Bytes> runs;
    bool hasEnded = false;

    void add(Bytes pages) {
        if (runs.empty() || runs.back().data() + runs.back().size() != pages.data()) {
            runs.push_back(pages);
        } else {
            runs.back() = {runs.back().data(), runs.back().size() + pages.size()};
        }
    }
};

Result<std::vector<OggLink>> findOggLinks(Bytes file, CookContext& context) {
    std::vector<OggLink> links;
    // A link's streams all start before any of them goes on.
    bool wantsSound = true;
    while (!file.empty() && links.size() <= kMaxOggLinks) {
        const auto page = firstOggPage(file);
        if (!page) {
            if (links.empty()) return failure("the Ogg stream is damaged or cut short");
            // Tags may follow a whole stream. Inside one, its decoder reports the damage.
            if (!links.back().hasEnded) {
                links.back().add(file);
                break;
            }
            file = file.subspan(std::min(asText(file).find("OggS", 1), file.size()));
            continue;
        }
        file = file.subspan(page->whole.size());
        if (!page->startsStream) {
            wantsSound = true;
        } else if (const CodecOpener open = openerFor(*page)) {
            if (wantsSound) links.push_back({open, page->serial, {}});
            if (!wantsSound) context.warn("a further sound track is left out");
            wantsSound = false;
        }
        if (links.empty() || links.back().serial != page->serial) continue;
        links.back().add(page->whole);
        links.back().hasEnded = page->endsStream;
    }
    if (links.empty()) return failure("the Ogg file has no Vorbis, Opus or FLAC stream");
    if (links.size() > kMaxOggLinks) {
        return failure("the Ogg file chains more than the limit of {} streams", kMaxOggLinks);
    }
    return links;
}

/// Plays the links one after another. The loop is the first link's.
class OggChainDecoder final : public SoundDecoder {
public:
    Status add(const OggLink& link) {
        Bytes stream = link.runs[0];
        if (link.runs.size() > 1) {
            std::vector<u8>& joined = m_joinedStreams.emplace_back();
            for (const Bytes run : link.runs) {
                joined.insert(joined.end(), run.begin(), run.end());
            }
            stream = joined;
        }
        auto decoder = link.open(stream);
        CF_TRY(decoder);
        const SoundInfo& added = m_links.emplace_back(std::move(*decoder))->info;
        if (m_links.size() == 1) {
            info = added;
        } else if (added.sampleRate == info.sampleRate && added.speakers == info.speakers) {
            info.frames += added.frames;
        } else {
            return failure("the file chains streams of different rates or channels");
        }
        return {};
    }

    Status survey(CookContext& context) override {
        u64 frames = 0;
        for (const auto& link : m_links) {
            CF_TRY(link->survey(context));
            frames += link->info.frames;
        }
        info = m_links[0]->info;
        info.frames = frames;
        if (m_links.size() > 1) info.playableVorbis = {};
        return {};
    }

    Status rewind() override {
        m_link = 0;
        m_framesRead = 0;
        return m_links[0]->rewind();
    }

    Result<Samples> next() override {
        while (m_framesRead == m_links[m_link]->info.frames) {
            if (m_link + 1 == m_links.size()) return Samples();
            m_framesRead = 0;
            CF_TRY(m_links[++m_link]->rewind());
        }
        SoundDecoder& link = *m_links[m_link];
        const Result<Samples> block = link.next();
        CF_TRY(block);
        const usize channels = info.speakers.size();
        const u64 frames = std::min(block->size() / channels, link.info.frames - m_framesRead);
        m_framesRead += frames;
        return block->first(frames * channels);
    }

private:
    std::vector<std::vector<u8>> m_joinedStreams;
    std::vector<std::unique_ptr<SoundDecoder>> m_links;
    usize m_link = 0;
    u64 m_framesRead = 0; ///< Of that link.
};

} // namespace

OpenedSound openOgg(Bytes file, CookContext& context) {
    const auto links = findOggLinks(file, context);
    CF_TRY(links);
    auto decoder = std::make_unique<OggChainDecoder>();
    for (const OggLink& link : *links) {
        CF_TRY(decoder->add(link));
    }
    return {std::move(decoder)};
}

} // namespace Caffeine::Tools::Sound
