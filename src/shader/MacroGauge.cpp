#include "shader/MacroGauge.hpp"

#include "core/Failure.hpp"

#include <algorithm>

namespace Caffeine::Tools::Shader {
namespace {

constexpr u64 kTooManyTokens = kMaxMacroTokens + 1;

bool isWordLetter(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/// Takes a line off `text`, as words and single signs, without its comments.
std::vector<std::string_view> takeTokenLine(std::string_view& text) {
    std::vector<std::string_view> tokens;
    const auto skip = [&](usize size) { text.remove_prefix(std::min(size, text.size())); };
    while (!text.empty() && text[0] != '\n') {
        if (text.starts_with("//")) {
            skip(text.find('\n'));
        } else if (text.starts_with("/*")) {
            skip(std::min(text.find("*/", 2), text.size()) + 2);
        } else if (text.starts_with("\\\n")) {
            skip(2);
        } else {
            const usize word =
                std::find_if_not(text.begin(), text.end(), isWordLetter) - text.begin();
            const usize size = std::max<usize>(word, 1);
            if (text[0] != ' ' && text[0] != '\t') tokens.push_back(text.substr(0, size));
            skip(size);
        }
    }
    skip(1);
    return tokens;
}

} // namespace

Status MacroGauge::enter(const std::string& path, std::string_view text, usize depth) {
    m_files.resize(depth);
    File& file = m_files.emplace_back(File{path, text, {}});
    while (!text.empty()) {
        const std::vector<std::string_view> line = takeTokenLine(text);
        if (line.size() > 2 && line[0] == "#" && line[1] == "define") {
            define(Tokens(line).subspan(2));
        } else {
            file.tokens.insert(file.tokens.end(), line.begin(), line.end());
        }
    }
    for (const File& open : m_files) {
        CF_TRY(check(open));
    }
    return {};
}

void MacroGauge::define(Tokens line) {
    Macro macro;
    auto next = line.begin() + 1;
    macro.takesArguments =
        next != line.end() && *next == "(" && next->data() == line[0].data() + line[0].size();
    while (macro.takesArguments && next != line.end()) {
        const std::string_view token = *next++;
        if (token == ")") break;
        if (isWordLetter(token[0])) macro.parameters.push_back(token);
    }
    macro.body.assign(next, line.end());
    // Of several definitions, the longest stands for all.
    Macro& known = m_macros[line[0]];
    if (macro.body.size() >= known.body.size()) known = std::move(macro);
}

Status MacroGauge::check(const File& file) {
    // Expansions that come to nothing take time too.
    m_stepsLeft = file.tokens.size() + 4 * kMaxMacroTokens;
    u64 added = 0;
    for (Tokens rest = file.tokens; !rest.empty();) {
        const std::string_view name = rest[0];
        added += std::max<u64>(takeExpanded(rest, {}, 0), 1) - 1;
        if (added < kMaxMacroTokens && m_stepsLeft != 0) continue;
        return failure("{}:{}: with {}, macros expand past the limit of {} tokens or {} levels",
                       file.path, std::count(file.text.data(), name.data(), '\n') + 1, name,
                       kMaxMacroTokens, kMaxMacroDepth);
    }
    return {};
}

u64 MacroGauge::takeExpanded(Tokens& tokens, const Arguments& arguments, usize depth) {
    if (depth > kMaxMacroDepth) m_stepsLeft = 0;
    if (m_stepsLeft == 0) {
        tokens = {};
        return kTooManyTokens;
    }
    --m_stepsLeft;
    const std::string_view name = tokens[0];
    tokens = tokens.subspan(1);
    for (const auto& [parameter, size] : arguments) {
        if (parameter == name) return size;
    }
    const auto found = m_macros.find(name);
    if (found == m_macros.end() || found->second.isExpanding) return 1;
    Macro& macro = found->second;

    Arguments given;
    if (macro.takesArguments) {
        if (tokens.empty() || tokens[0] != "(") return 1;
        tokens = tokens.subspan(1);
        u64 size = 0;
        for (int nesting = 0; nesting >= 0 && !tokens.empty();) {
            if (tokens[0] == "(") ++nesting;
            if (tokens[0] == ")") --nesting;
            if (nesting >= 0 && (nesting != 0 || tokens[0] != ",")) {
                size = std::min(size + takeExpanded(tokens, arguments, depth + 1), kTooManyTokens);
                continue;
            }
            if (given.size() < macro.parameters.size()) {
                given.emplace_back(macro.parameters[given.size()], size);
            }
            size = 0;
            tokens = tokens.subspan(1);
        }
    }
    u64 total = 0;
    macro.isExpanding = true;
    for (Tokens body = macro.body; !body.empty() && total < kTooManyTokens;) {
        total += takeExpanded(body, given, depth + 1);
    }
    macro.isExpanding = false;
    return total;
}

} // namespace Caffeine::Tools::Shader
