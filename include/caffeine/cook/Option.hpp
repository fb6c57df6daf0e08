#pragma once

#include <caffeine/core/Result.hpp>
#include <caffeine/core/Types.hpp>

#include <functional>
#include <string_view>
#include <vector>

namespace Caffeine::Tools {

/// One field of an options struct, as text. Flags, caffeine.toml, build keys and `explain` all go
/// through this, so an option is declared once. It refers to the field, which must outlive it.
struct Option {
    /// "<type>.<name>", such as "texture.mip-filter". The flag is --<name> for a single file and
    /// --<type>-<name> for a batch.
    std::string key;
    std::string help;
    /// The valid values, for messages: "lanczos, box".
    std::string choices;
    /// Whether the values are "true" and "false", so that the flag takes none and has a --no- form.
    bool isSwitch = false;
    /// The value, spelled one way only, which set() takes back.
    std::function<std::string()> get;
    /// Ignores letter case. An error gives the valid values.
    std::function<Status(std::string_view)> set;
    /// Whether the value is a list separated by commas, so that the flag may be repeated.
    bool isList = false;
};

Option switchOption(std::string key, std::string help, bool& field);
Option numberOption(std::string key, std::string help, u32& field, u32 least, u32 most);
Option numberOption(std::string key, std::string help, f32& field, f32 least, f32 most);

/// An option that is one of `names`, reached by its index.
Option choiceOption(std::string key, std::string help, std::vector<std::string> names,
                    std::function<usize()> getIndex, std::function<void(usize)> setIndex);

/// An option over an enum whose values count up from 0 in the order of `names`.
template <typename Enum>
Option choiceOption(std::string key, std::string help, std::vector<std::string> names,
                    Enum& field) {
    return choiceOption(
        std::move(key), std::move(help), std::move(names),
        [&field] { return static_cast<usize>(field); },
        [&field](usize index) { field = static_cast<Enum>(index); });
}

} // namespace Caffeine::Tools
