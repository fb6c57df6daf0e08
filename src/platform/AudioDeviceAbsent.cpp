#include <caffeine/platform/AudioDevice.hpp>

namespace Caffeine::Platform {

Result<std::unique_ptr<AudioDevice>> AudioDevice::open() {
    return Error{"Caffeine was built without SDL3"};
}

} // namespace Caffeine::Platform
