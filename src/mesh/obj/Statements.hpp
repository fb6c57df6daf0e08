#pragma once

#include <caffeine/core/Types.hpp>

#include "core/Ascii.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace Caffeine::Tools::Meshes {

/// Reads OBJ or MTL text a statement at a time. A line may end in LF, CR LF or CR, and goes on in
/// the next after a backslash. Views that it returns last until the next statement.
class Statements {
public:
    explicit Statements(std::string_view text)
        : m_text(text), m_lineEnd(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

    /// Moves to the next statement; false at the end of the text.
    bool next() {
        if (m_text.empty()) return false;
        m_firstLine = m_linesRead + 1;
        m_rest = takeLine();
        if (continues(m_rest) && !m_rest.starts_with('#')) joinLines();
        return true;
    }

    usize line() const { return m_firstLine; }

    /// The next word, or nothing at the end of the statement or at a comment.
    std::string_view peek() const { return m_rest.starts_with('#') ? "" : firstWord(); }
    std::string_view word() { return take(peek()); }
    /// The next word, even if it starts with '#'.
    std::string_view wordOfName() { return take(firstWord()); }

    /// Takes the next word if it is a number.
    std::optional<f32> number() {
        const char* const end = m_rest.data() + m_rest.size();
        // Through a double, as programs print values that are too small for a float.
        f64 value = 0.0;
        const auto [stop, problem] =
            std::from_chars(m_rest.data() + (m_rest.starts_with('+') ? 1 : 0), end, value);
        if (problem != std::errc()) return {};
        if (stop != end && !isBlank(*stop) && (*stop != '#' || stop[-1] == '.')) return {};
        m_rest = trimmed({stop, static_cast<usize>(end - stop)});
        return static_cast<f32>(value);
    }

    /// All that is left, since a name may hold spaces and '#', up to a '#' that stands alone.
    /// Quotes around it are dropped.
    std::string_view name() const {
        const usize comment = std::min(m_rest.find(" # "), m_rest.find("\t# "));
        return unquoted(trimmed(m_rest.substr(0, comment)));
    }
    std::string_view rest() const { return m_rest; }

    static bool isBlank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

    static std::string_view unquoted(std::string_view text) {
        const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
        return quoted ? text.substr(1, text.size() - 2) : text;
    }

private:
    std::string_view firstWord() const {
        return {m_rest.begin(), std::find_if(m_rest.begin(), m_rest.end(), isBlank)};
    }

    std::string_view take(std::string_view start) {
        m_rest = trimmed(m_rest.substr(start.size()));
        return start;
    }

    static bool continues(std::string_view line) { return line.ends_with('\\'); }

    std::string_view takeLine() {
        const std::string_view line = m_text.substr(0, m_text.find(m_lineEnd));
        m_text.remove_prefix(std::min(line.size() + 1, m_text.size()));
        ++m_linesRead;
        return trimmed(line);
    }

    void joinLines() {
        m_joined = m_rest;
        while (continues(m_joined)) {
            m_joined.back() = ' ';
            m_joined += takeLine();
        }
        m_rest = trimmed(m_joined);
    }

    std::string_view m_text;
    char m_lineEnd;
    std::string_view m_rest;
    std::string m_joined;
    usize m_linesRead = 0;
    usize m_firstLine = 0;
};

} // namespace Caffeine::Tools::Meshes
