#pragma once

#include <caffeine/core/Buffer.hpp>
#include <caffeine/core/Result.hpp>

#include <ogg/ogg.h>

#include <functional>

namespace Caffeine::Tools::Sound {

inline constexpr const char* kUnfinishedOgg = "the Ogg stream has no end mark; it may be cut short";

/// Checks that none of one stream's pages is damaged or missing, and gives each packet to `visit`.
/// Returns whether the last page marks the end of the stream.
Result<bool> scanOgg(Bytes file, const std::function<void(ogg_packet&)>& visit);

} // namespace Caffeine::Tools::Sound
