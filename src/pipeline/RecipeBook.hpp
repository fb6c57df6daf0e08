#pragma once

#include <caffeine/pipeline/AssetPipeline.hpp>

#include "pipeline/Settings.hpp"

#include <map>

namespace Caffeine::Tools {

/// A cooker with the options that some assets get.
struct Recipe {
    std::unique_ptr<Cooker> cooker;
    std::vector<AssetExplanation::Setting> options;
    /// All that shapes an output besides the files read: a "key = value" line for the cooker's
    /// version, then one for each option.
    std::string text;

    /// What changed since `earlierText`, in words.
    std::string changesSince(std::string_view earlierText) const;
};

/// Says how each source is cooked, by layering defaults, flags and rules. For one thread at a time.
class RecipeBook {
public:
    struct Choice {
        const Recipe* recipe = nullptr; ///< Null if it is excluded. Lasts as long as the book.
        u32 excludedAtLine = 0;
    };

    /// Fails for a flag that is not valid. `cookers` must outlive the book.
    static Result<RecipeBook> create(const CookerSet& cookers, Settings settings,
                                     std::vector<OptionValue> flags);

    const Settings& settings() const { return m_settings; }
    /// `cooker` is the one of the set that takes this source.
    Choice choose(std::string_view source, const Cooker& cooker);
    bool excludesFolder(const std::string& folder) const;
    /// The lines of the rules that no call of choose() has matched.
    std::vector<u32> unusedRules() const;

private:
    Recipe makeRecipe(const Cooker& cooker, const std::vector<usize>& rules) const;

    Settings m_settings;
    std::vector<OptionValue> m_flags;
    std::vector<bool> m_ruleWasUsed;
    std::map<std::pair<const Cooker*, std::vector<usize>>, Recipe> m_recipes;
};

} // namespace Caffeine::Tools
