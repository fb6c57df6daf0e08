#pragma once

#include <string>
#include <string_view>

namespace Caffeine {

/// `text` with A to Z lowered, whatever the locale. Other bytes, and so UTF-8, are kept.
inline std::string lowerCase(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

} // namespace Caffeine
