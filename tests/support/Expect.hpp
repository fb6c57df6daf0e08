#pragma once

#include <caffeine/core/Result.hpp>

#include <gtest/gtest.h>

#include <stdexcept>

namespace Caffeine::Testing {

/// For EXPECT_TRUE, which then prints the text.
inline ::testing::AssertionResult contains(std::string_view text, std::string_view part) {
    return ::testing::AssertionResult(text.find(part) != std::string_view::npos)
           << "looking for \"" << part << "\" in \"" << text << '"';
}

/// For EXPECT_TRUE: the Result or Status failed, with `part` in its message.
template <typename Outcome>
::testing::AssertionResult failsWith(const Outcome& outcome, std::string_view part) {
    if (outcome) return ::testing::AssertionFailure() << "it succeeded";
    return contains(outcome.error().message, part);
}

/// The value of a Result that must have succeeded. Throws its error, which fails the test.
template <typename T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return std::move(*result);
}

inline void must(const Status& status) {
    if (!status) throw std::runtime_error(status.error().message);
}

} // namespace Caffeine::Testing
