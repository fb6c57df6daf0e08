#pragma once

#include <optional>
#include <string>
#include <utility>

namespace Caffeine {

/// Why something failed, in words for the user. Code that works on memory gives the cause; the
/// caller that knows the file adds its name with about().
struct Error {
    std::string message;

    /// This error as "subject: message".
    Error about(const std::string& subject) const { return {subject + ": " + message}; }
};

/// A value, or the Error that stands in its place. Test it before dereferencing it.
template <typename T>
class [[nodiscard]] Result {
public:
    Result(const T& value) : m_value(value) {}
    Result(T&& value) : m_value(std::move(value)) {}
    Result(Error error) : m_error(std::move(error)) {}

    explicit operator bool() const { return m_value.has_value(); }
    T& operator*() & { return *m_value; }
    const T& operator*() const& { return *m_value; }
    T operator*() && { return std::move(*m_value); }
    T* operator->() { return &*m_value; }
    const T* operator->() const { return &*m_value; }
    /// Has an empty message on success.
    const Error& error() const { return m_error; }

private:
    std::optional<T> m_value;
    Error m_error;
};

/// Success, written `return {};`, or an Error.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Error error) : m_error(std::move(error)), m_failed(true) {}

    explicit operator bool() const { return !m_failed; }
    /// Has an empty message on success.
    const Error& error() const { return m_error; }

private:
    Error m_error;
    bool m_failed = false;
};

} // namespace Caffeine

/// Returns from the enclosing function with the error of a failed Result or Status.
#define CF_TRY(expression)                                                                         \
    do {                                                                                           \
        if (const auto& cfOutcome = (expression); !cfOutcome) return cfOutcome.error();            \
    } while (false)
