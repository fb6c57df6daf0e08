#include "pipeline/RecipeBook.hpp"

#include "core/Failure.hpp"

#include <fmt/format.h>
#include <zstd.h>

namespace Caffeine::Tools {
namespace {

/// Where a batch differs from the cook of one file.
const OptionValue kBatchDefault{"audio.format", "auto"};

/// Keeps a value on one line of a recipe.
std::string withoutNewlines(std::string_view value) {
    std::string escaped;
    for (const char letter : value) {
        if (letter == '\n' || letter == '\\') escaped += '\\';
        escaped += letter == '\n' ? 'n' : letter;
    }
    return escaped;
}

} // namespace

std::string Recipe::changesSince(std::string_view earlierText) const {
    const auto firstLine = [](std::string_view lines) { return lines.substr(0, lines.find('\n')); };
    std::vector<std::string> changes;
    if (firstLine(earlierText) != firstLine(text)) changes.emplace_back("the cooker has changed");
    for (const auto& option : options) {
        const std::string start = fmt::format("\n{} = ", option.key);
        const usize found = earlierText.find(start);
        if (found == std::string_view::npos) continue;
        const std::string_view earlier = firstLine(earlierText.substr(found + start.size()));
        if (earlier == withoutNewlines(option.value)) continue;
        changes.push_back(
            fmt::format(R"({} changed from "{}" to "{}")", option.key, earlier, option.value));
    }
    return changes.empty() ? "the cooker has other options"
                           : fmt::format("{}", fmt::join(changes, "; "));
}

Result<RecipeBook> RecipeBook::create(const CookerSet& cookers, Settings settings,
                                      std::vector<OptionValue> flags) {
    CookerSet trial = cookers;
    for (const OptionValue& flag : flags) {
        CF_TRY(trial.set(flag));
    }
    RecipeBook book;
    book.m_ruleWasUsed.resize(settings.rules.size());
    book.m_settings = std::move(settings);
    book.m_flags = std::move(flags);
    return book;
}

RecipeBook::Choice RecipeBook::choose(std::string_view source, const Cooker& cooker) {
    std::pair<const Cooker*, std::vector<usize>> key{&cooker, {}};
    u32 excludedAtLine = 0;
    for (usize index = 0; index < m_settings.rules.size(); ++index) {
        const Settings::Rule& rule = m_settings.rules[index];
        if (!rule.matches(source)) continue;
        m_ruleWasUsed[index] = true;
        key.second.push_back(index);
        if (rule.exclude) excludedAtLine = *rule.exclude ? rule.line : 0;
    }
    if (excludedAtLine != 0) return {nullptr, excludedAtLine};
    auto known = m_recipes.find(key);
    if (known == m_recipes.end()) {
        known = m_recipes.emplace(key, makeRecipe(cooker, key.second)).first;
    }
    return {&known->second};
}

bool RecipeBook::excludesFolder(const std::string& folder) const {
    bool isExcluded = false;
    for (const Settings::Rule& rule : m_settings.rules) {
        if (rule.exclude && rule.matches(folder + '/')) isExcluded = *rule.exclude;
    }
    return isExcluded;
}

std::vector<u32> RecipeBook::unusedRules() const {
    std::vector<u32> lines;
    for (usize index = 0; index < m_settings.rules.size(); ++index) {
        if (!m_ruleWasUsed[index]) lines.push_back(m_settings.rules[index].line);
    }
    return lines;
}

Recipe RecipeBook::makeRecipe(const Cooker& cooker, const std::vector<usize>& rules) const {
    Recipe recipe{cooker.clone()};
    const std::vector<Option> options = recipe.cooker->options();
    std::vector<std::string> origins(options.size(), "default");
    const auto apply = [&](const OptionValue& wanted, const std::string& origin) {
        for (usize index = 0; index < options.size(); ++index) {
            if (options[index].key == wanted.key && options[index].set(wanted.value)) {
                origins[index] = origin;
            }
        }
    };
    const auto applyAll = [&](const std::vector<Settings::Assignment>& assignments) {
        for (const Settings::Assignment& assignment : assignments) {
            apply(assignment.option, fmt::format("{}:{}", kSettingsFileName, assignment.line));
        }
    };
    apply(kBatchDefault, "default");
    applyAll(m_settings.defaults);
    for (const OptionValue& flag : m_flags) {
        apply(flag, "flag");
    }
    for (const usize rule : rules) {
        applyAll(m_settings.rules[rule].assignments);
    }

    recipe.text =
        fmt::format("cooker = {} {}; caf {}; zstd {}\n", toString(cooker.type()),
                    withoutNewlines(cooker.version()), Assets::kCafVersion, ZSTD_versionString());
    for (usize index = 0; index < options.size(); ++index) {
        const std::string value = options[index].get();
        recipe.options.push_back({options[index].key, value, origins[index]});
        recipe.text += fmt::format("{} = {}\n", options[index].key, withoutNewlines(value));
    }
    return recipe;
}

} // namespace Caffeine::Tools
