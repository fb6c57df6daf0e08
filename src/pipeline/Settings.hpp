#pragma once

#include <caffeine/pipeline/CacheSettings.hpp>
#include <caffeine/pipeline/CookerSet.hpp>

#include "pipeline/Glob.hpp"

namespace Caffeine::Tools {

inline constexpr std::string_view kSettingsFileName = "caffeine.toml";

/// The contents of a caffeine.toml, checked.
struct Settings {
    struct Assignment {
        OptionValue option;
        u32 line = 0;
    };

    struct Rule {
        std::vector<Glob> patterns;
        std::optional<bool> exclude;
        std::vector<Assignment> assignments;
        u32 line = 0;

        bool matches(std::string_view path) const;
    };

    bool allowOutsideFiles = false;
    CacheSettings cache;
    std::vector<Assignment> defaults;
    std::vector<Rule> rules;

    /// An error starts with "<fileName>:<line>".
    static Result<Settings> parse(Bytes text, const std::string& fileName,
                                  const CookerSet& cookers);
    /// A folder with no caffeine.toml has empty settings.
    static Result<Settings> load(const std::filesystem::path& rawFolder, const CookerSet& cookers);
};

} // namespace Caffeine::Tools
