#include <caffeine/core/Version.hpp>

namespace Caffeine {

const char* version() {
    return CF_VERSION;
}

} // namespace Caffeine
