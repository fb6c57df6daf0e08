#include <caffeine/cook/Option.hpp>

#include "core/Ascii.hpp"
#include "core/Failure.hpp"

#include <charconv>

namespace Caffeine::Tools {
namespace {

Error invalidValue(std::string_view value, const std::string& choices) {
    return failure("\"{}\" is not valid; use {}", value, choices);
}

template <typename Number>
Option rangeOption(std::string key, std::string help, Number& field, Number least, Number most) {
    const std::string choices = fmt::format(
        "a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "", least, most);
    const auto set = [&field, least, most, choices](std::string_view text) -> Status {
        Number value{};
        const char* last = text.data() + text.size();
        const auto [end, problem] = std::from_chars(text.data(), last, value);
        if (problem != std::errc{} || end != last || !(value >= least && value <= most)) {
            return invalidValue(text, choices);
        }
        field = value;
        return {};
    };
    const auto get = [&field] { return fmt::format("{}", field); };
    return {std::move(key), std::move(help), choices, false, get, set};
}

} // namespace

Option switchOption(std::string key, std::string help, bool& field) {
    Option option = choiceOption(std::move(key), std::move(help), {"false", "true"}, field);
    option.isSwitch = true;
    return option;
}

Option numberOption(std::string key, std::string help, u32& field, u32 least, u32 most) {
    return rangeOption(std::move(key), std::move(help), field, least, most);
}

Option numberOption(std::string key, std::string help, f32& field, f32 least, f32 most) {
    return rangeOption(std::move(key), std::move(help), field, least, most);
}

Option choiceOption(std::string key, std::string help, std::vector<std::string> names,
                    std::function<usize()> getIndex, std::function<void(usize)> setIndex) {
    std::string choices;
    for (const std::string& name : names) {
        if (!choices.empty()) choices += &name == &names.back() ? " or " : ", ";
        choices += name;
    }
    auto set = [names, choices, setIndex = std::move(setIndex)](std::string_view text) -> Status {
        const std::string wanted = lowerCase(text);
        for (usize index = 0; index < names.size(); ++index) {
            if (lowerCase(names[index]) != wanted) continue;
            setIndex(index);
            return {};
        }
        return invalidValue(text, choices);
    };
    auto get = [names = std::move(names), getIndex = std::move(getIndex)] {
        const usize index = getIndex();
        return index < names.size() ? names[index] : std::to_string(index);
    };
    return {std::move(key), std::move(help), choices, false, std::move(get), std::move(set)};
}

} // namespace Caffeine::Tools
