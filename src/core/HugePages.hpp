#pragma once

#include <caffeine/core/Types.hpp>

namespace Caffeine {

/// Asks for large pages behind memory that has not been touched yet. Only advice: it cannot fail.
void preferHugePages(u8* memory, usize size);

} // namespace Caffeine
