#include "sound/OggPages.hpp"

#include "core/Failure.hpp"
#include "io/ByteCursor.hpp"

#include <memory>

namespace Caffeine::Tools::Sound {

Result<bool> scanOgg(Bytes file, const std::function<void(ogg_packet&)>& visit) {
    constexpr long kFeedBytes = 1 << 16;
    ogg_sync_state sync{};
    ogg_stream_state stream{};
    const std::unique_ptr<ogg_sync_state, decltype(&ogg_sync_clear)> syncOwner(&sync,
                                                                               ogg_sync_clear);
    const std::unique_ptr<ogg_stream_state, decltype(&ogg_stream_clear)> streamOwner(
        &stream, ogg_stream_clear);

    IO::ByteCursor cursor{file};
    usize checkedBytes = 0;
    bool isFinished = false;
    const auto damage = [&] {
        return failure("the Ogg stream is damaged or cut short at byte {}", checkedBytes);
    };
    for (ogg_page page;;) {
        const long size = ogg_sync_pageseek(&sync, &page);
        if (size == 0 && cursor.position == file.size()) break;
        if (size == 0) {
            char* room = ogg_sync_buffer(&sync, kFeedBytes);
            if (!room) throw std::bad_alloc();
            ogg_sync_wrote(&sync, static_cast<long>(cursor.read(room, kFeedBytes)));
            continue;
        }
        if (size < 0) return damage();
        if (checkedBytes == 0) ogg_stream_init(&stream, ogg_page_serialno(&page));
        if (ogg_stream_pagein(&stream, &page) != 0) return damage();
        ogg_packet packet;
        while (const int outcome = ogg_stream_packetout(&stream, &packet)) {
            if (outcome < 0) return damage();
            visit(packet);
        }
        checkedBytes += size;
        isFinished = ogg_page_eos(&page) != 0;
    }
    if (checkedBytes != file.size()) return damage();
    return isFinished;
}

} // namespace Caffeine::Tools::Sound
