#include "pipeline/AssetNames.hpp"

#include <caffeine/core/Types.hpp>

#include <algorithm>
#include <utility>

namespace Caffeine::Tools {
namespace {

/// For each text, whether another is equal to it. Sorting hashes touches far less memory than a
/// hash table of the texts would.
template <typename TextAt>
std::vector<bool> findRepeats(usize count, TextAt textAt) {
    std::vector<std::pair<usize, usize>> hashes(count);
    for (usize index = 0; index < count; ++index) {
        hashes[index] = {std::hash<std::string_view>()(textAt(index)), index};
    }
    std::sort(hashes.begin(), hashes.end(), [&](const auto& a, const auto& b) {
        return a.first != b.first ? a.first < b.first : textAt(a.second) < textAt(b.second);
    });
    std::vector<bool> isRepeated(count);
    for (usize next = 1; next < count; ++next) {
        const auto& [hashA, a] = hashes[next - 1];
        const auto& [hashB, b] = hashes[next];
        if (hashA == hashB && textAt(a) == textAt(b)) isRepeated[a] = isRepeated[b] = true;
    }
    return isRepeated;
}

} // namespace

std::vector<AssetName> nameAssets(std::span<const std::string_view> sources) {
    const usize count = sources.size();
    std::vector<AssetName> names(count);
    for (usize index = 0; index < count; ++index) {
        const std::string_view path = sources[index].substr(0, sources[index].rfind('.'));
        names[index] = {path.substr(path.rfind('/') + 1), path};
    }
    // Each step can cause a new clash: "a.wav" beside "a.ogg" and "a.wav.png".
    const auto lengthenUntilDistinct = [&](std::string_view AssetName::*field, auto longerForm) {
        for (bool changed = true; std::exchange(changed, false);) {
            const auto isRepeated = findRepeats(count, [&](usize i) { return names[i].*field; });
            for (usize index = 0; index < count; ++index) {
                if (!isRepeated[index] || names[index].*field == longerForm(index)) continue;
                names[index].*field = longerForm(index);
                changed = true;
            }
        }
    };
    lengthenUntilDistinct(&AssetName::path, [&](usize index) { return sources[index]; });
    lengthenUntilDistinct(&AssetName::id, [&](usize index) { return names[index].path; });
    return names;
}

} // namespace Caffeine::Tools
