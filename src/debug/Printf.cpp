#include "debug/Printf.hpp"

#include <charconv>
#include <cstdio>
#include <cstring>

// The C library takes longer over one %f than a whole log call may take, so the conversions that
// logs mostly use go to std::to_chars. A format with any other goes to vsnprintf whole.
namespace Caffeine::Debug {
namespace {

/// Each of these writes to [out, end) and returns the new `out`, or null if it cannot.
char* putChars(char* out, const char* end, const char* text, usize size) {
    if (size > static_cast<usize>(end - out)) return nullptr;
    std::memcpy(out, text, size);
    return out + size;
}

template <typename... Arguments>
char* putNumber(char* out, char* end, Arguments... arguments) {
    const auto [next, error] = std::to_chars(out, end, arguments...);
    return error == std::errc{} ? next : nullptr;
}

/// Moves `format` from just after a % to the end of that conversion.
char* putConversion(char* out, char* end, const char*& format, std::va_list& arguments) {
    int precision = -1;
    if (format[0] == '.' && format[1] == '*') {
        precision = va_arg(arguments, int);
        format += 2;
    } else if (format[0] == '.' && format[1] >= '0' && format[1] <= '9') {
        precision = format[1] - '0';
        format += 2;
    }
    if (*format == 'f') {
        ++format;
        return putNumber(out, end, va_arg(arguments, f64), std::chars_format::fixed,
                         precision < 0 ? 6 : precision);
    }
    if (*format == 's') {
        ++format;
        const char* text = va_arg(arguments, const char*);
        if (!text) return nullptr;
        return putChars(out, end, text,
                        precision < 0 ? std::strlen(text) : strnlen(text, precision));
    }
    if (precision >= 0) return nullptr;

    static_assert(sizeof(long) == sizeof(i64) && sizeof(usize) == sizeof(i64));
    const bool isWide = *format == 'l' || *format == 'z';
    if (isWide) format += format[0] == 'l' && format[1] == 'l' ? 2 : 1;
    switch (const char type = *format++) {
    case 'd':
    case 'i': return putNumber(out, end, isWide ? va_arg(arguments, i64) : va_arg(arguments, int));
    case 'u':
    case 'x': {
        const u64 value = isWide ? va_arg(arguments, u64) : va_arg(arguments, unsigned);
        return type == 'u' ? putNumber(out, end, value) : putNumber(out, end, value, 16);
    }
    case '%': return putChars(out, end, "%", 1);
    default: return nullptr;
    }
}

char* putFormatted(char* out, char* end, const char* format, std::va_list& arguments) {
    while (out) {
        const char* percent = std::strchr(format, '%');
        if (!percent) return putChars(out, end, format, std::strlen(format));
        out = putChars(out, end, format, percent - format);
        format = percent + 1;
        if (out) out = putConversion(out, end, format, arguments);
    }
    return nullptr;
}

} // namespace

PrintfText::PrintfText(const char* format, std::va_list arguments) {
    std::va_list copy;
    va_copy(copy, arguments);
    char* end = putFormatted(m_short, m_short + sizeof m_short - 1, format, copy);
    va_end(copy);
    if (end) {
        *end = '\0';
        m_text = {m_short, end};
        return;
    }

    va_copy(copy, arguments);
    const int size = std::vsnprintf(m_short, sizeof m_short, format, copy);
    va_end(copy);
    if (size < 0) {
        m_text = format;
    } else if (static_cast<usize>(size) < sizeof m_short) {
        m_text = {m_short, m_short + size};
    } else {
        m_long.resize(size);
        std::vsnprintf(m_long.data(), m_long.size() + 1, format, arguments);
        m_text = m_long;
    }
}

} // namespace Caffeine::Debug
