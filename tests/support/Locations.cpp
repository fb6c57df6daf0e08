#include "support/Locations.hpp"

namespace Caffeine::Testing {

std::filesystem::path corpusDir() {
    return std::filesystem::path(CF_CORPUS).lexically_normal();
}

std::filesystem::path sourceDir() {
    return CF_SOURCE_DIR;
}

std::filesystem::path binDir() {
    return CF_BIN_DIR;
}

} // namespace Caffeine::Testing
