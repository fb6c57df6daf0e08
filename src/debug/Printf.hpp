#pragma once

#include <caffeine/core/Types.hpp>

#include <cstdarg>
#include <string>
#include <string_view>

namespace Caffeine::Debug {

/// What vsnprintf makes of a format, at any length. Short text takes no heap memory.
class PrintfText {
public:
    [[gnu::format(printf, 2, 0)]] PrintfText(const char* format, std::va_list arguments);
    PrintfText(const PrintfText&) = delete;
    PrintfText& operator=(const PrintfText&) = delete;

    const char* c_str() const { return m_text.data(); }
    std::string_view view() const { return m_text; }

private:
    char m_short[1024];
    std::string m_long;
    std::string_view m_text;
};

} // namespace Caffeine::Debug
