#pragma once

#include <caffeine/io/Texture.hpp>

namespace Caffeine::Tools {

/// The bytes of a DDS file that holds every level, with no loss.
Buffer encodeDds(const Assets::Texture& texture);

} // namespace Caffeine::Tools
