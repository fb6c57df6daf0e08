#pragma once

#include <filesystem>

namespace Caffeine::Testing {

/// The folder of real files, which may not exist.
std::filesystem::path corpusDir();
/// The root of the repository.
std::filesystem::path sourceDir();
/// Where this build puts its programs.
std::filesystem::path binDir();

} // namespace Caffeine::Testing

/// Skips the running test where there is no corpus.
#define CF_REQUIRE_CORPUS()                                                                        \
    if (!std::filesystem::exists(::Caffeine::Testing::corpusDir()))                                \
    GTEST_SKIP() << "no corpus at " << ::Caffeine::Testing::corpusDir()
