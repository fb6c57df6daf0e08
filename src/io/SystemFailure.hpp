#pragma once

#include "core/Failure.hpp"

#include <cerrno>
#include <system_error>

namespace Caffeine::IO {

/// "cannot <action>: " and what errno means.
inline Error systemFailure(const char* action) {
    return failure("cannot {}: {}", action, std::generic_category().message(errno));
}

} // namespace Caffeine::IO
