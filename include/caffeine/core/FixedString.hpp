#pragma once

#include <caffeine/core/Types.hpp>

#include <string_view>

namespace Caffeine {

/// UTF-8 text in N bytes of inline storage, terminator included. Longer text is cut at a character
/// boundary, and truncated() says so.
template <usize N>
class FixedString {
    static_assert(N > 0);

public:
    constexpr FixedString() = default;
    constexpr FixedString(const char* text) : FixedString(std::string_view(text ? text : "")) {}
    constexpr explicit FixedString(std::string_view text)
        : m_size(text.size() < N ? text.size() : N - 1), m_truncated(text.size() >= N) {
        while (m_truncated && m_size > 0 && (text[m_size] & 0xC0) == 0x80) {
            --m_size;
        }
        text.copy(m_text, m_size);
    }
    constexpr FixedString& operator=(const char* text) {
        *this = FixedString(text);
        return *this;
    }
    constexpr FixedString& operator=(std::string_view text) {
        *this = FixedString(text);
        return *this;
    }

    constexpr const char* c_str() const { return m_text; }
    constexpr std::string_view view() const { return {m_text, m_size}; }
    constexpr usize size() const { return m_size; }
    constexpr bool empty() const { return m_size == 0; }
    constexpr bool truncated() const { return m_truncated; }
    static constexpr usize capacity() { return N - 1; }

    friend constexpr bool operator==(const FixedString& a, const FixedString& b) {
        return a.view() == b.view();
    }

private:
    char m_text[N] = {};
    usize m_size = 0;
    bool m_truncated = false;
};

} // namespace Caffeine
