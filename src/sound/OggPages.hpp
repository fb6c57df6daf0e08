#pragma once

#include <caffeine/core/Buffer.hpp>
#include <caffeine/core/Result.hpp>

#include <ogg/ogg.h>

#include <functional>

namespace Caffeine::Tools::Sound {

struct OggLayout {
    u32 streams = 0;
    bool isFinished = false; ///< Whether the last page marks the end of its stream.
};

inline constexpr const char* kUnfinishedOgg = "the Ogg stream has no end mark; it may be cut short";

/// Checks every page's checksum, and that none of the first stream's is missing, and gives each
/// packet of that stream to `visit`. Bytes after the end, such as an ID3 tag, are ignored.
Result<OggLayout> scanOgg(Bytes file, const std::function<void(ogg_packet&)>& visit);

} // namespace Caffeine::Tools::Sound
