#pragma once

namespace Caffeine {

/// The library's version, as "major.minor.patch".
const char* version();

} // namespace Caffeine
