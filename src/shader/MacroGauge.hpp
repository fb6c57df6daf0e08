#pragma once

#include <caffeine/core/Result.hpp>
#include <caffeine/core/Types.hpp>

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace Caffeine::Tools::Shader {

/// Of all the macros that one file uses.
inline constexpr u64 kMaxMacroTokens = 1 << 20;
inline constexpr usize kMaxMacroDepth = 256;

/// Works out what macros expand to without expanding them, as glslang sets no limit and cannot be
/// stopped. It takes every #if as true, and does not see names that ## makes. For one thread at a
/// time.
class MacroGauge {
public:
    /// Learns the macros of a file, and fails if they take it, or a file that includes it, past the
    /// limits. `depth` is 0 for the shader itself. The text must outlive the gauge.
    Status enter(const std::string& path, std::string_view text, usize depth);

private:
    using Tokens = std::span<const std::string_view>;

    struct Macro {
        bool takesArguments = false;
        std::vector<std::string_view> parameters;
        std::vector<std::string_view> body;
        bool isExpanding = false;
    };
    struct File {
        std::string path;
        std::string_view text;
        std::vector<std::string_view> tokens; ///< Those outside its #defines.
    };
    /// The size of what each parameter stands for.
    using Arguments = std::vector<std::pair<std::string_view, u64>>;

    void define(Tokens line);
    Status check(const File& file);
    /// Takes one token, or one call of a macro, off `tokens`, and returns its expanded size.
    u64 takeExpanded(Tokens& tokens, const Arguments& arguments, usize depth);

    std::unordered_map<std::string_view, Macro> m_macros;
    /// The latest file, after those that include it.
    std::vector<File> m_files;
    u64 m_stepsLeft = 0;
};

} // namespace Caffeine::Tools::Shader
