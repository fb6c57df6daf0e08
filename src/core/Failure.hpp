#pragma once

#include <caffeine/core/Result.hpp>

#include <fmt/core.h>

namespace Caffeine {

/// An Error whose message is formatted by fmt.
template <typename... Args>
Error failure(fmt::format_string<Args...> format, Args&&... args) {
    return {fmt::format(format, std::forward<Args>(args)...)};
}

} // namespace Caffeine
