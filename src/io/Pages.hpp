#pragma once

#include <caffeine/core/Buffer.hpp>

namespace Caffeine::IO {

/// Has the system provide the pages under memory that is about to be filled, in one call instead
/// of one fault each. Only a hint.
void prepareToFill(std::span<u8> memory);

} // namespace Caffeine::IO
