#pragma once

#include <caffeine/core/Buffer.hpp>
#include <caffeine/core/Result.hpp>

#include <ogg/ogg.h>

#include <functional>
#include <optional>

namespace Caffeine::Tools::Sound {

struct OggPage {
    Bytes whole;
    std::string_view body;
    u32 serial;
    bool startsStream;
    bool endsStream;
};

/// The whole page that `bytes` starts with, if there is one. Its checksum is left to scanOgg.
std::optional<OggPage> firstOggPage(Bytes bytes);

inline constexpr const char* kUnfinishedOgg = "the Ogg stream has no end mark; it may be cut short";

/// Checks that none of one stream's pages is damaged or missing, and gives each packet to `visit`.
/// Returns whether the last page marks the end of the stream.
Result<bool> scanOgg(Bytes file, const std::function<void(ogg_packet&)>& visit);

/// A copy of a stream that passed scanOgg, with `frames` added to the stamps of its sound.
Buffer restampOgg(Bytes file, i64 frames);

} // namespace Caffeine::Tools::Sound
