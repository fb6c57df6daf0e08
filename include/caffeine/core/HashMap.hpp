#pragma once

#include <caffeine/core/Types.hpp>

#include <string>
#include <string_view>
#include <unordered_map>

namespace Caffeine {

template <typename Key, typename Value>
using HashMap = std::unordered_map<Key, Value>;

struct StringHash {
    using is_transparent = void;
    usize operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// A map from strings whose find() takes a view, so that a look-up allocates nothing.
template <typename Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

} // namespace Caffeine
