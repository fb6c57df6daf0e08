#pragma once

#include <caffeine/cook/Option.hpp>

namespace Caffeine::Tools {

/// Options set through a struct have not been through the checks that text goes through.
inline Status checkOptions(const std::vector<Option>& options) {
    for (const Option& option : options) {
        if (const Status valid = option.set(option.get()); !valid) {
            return valid.error().about(option.key);
        }
    }
    return {};
}

} // namespace Caffeine::Tools
