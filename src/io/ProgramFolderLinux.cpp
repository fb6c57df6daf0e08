#include <caffeine/io/File.hpp>

namespace Caffeine::IO {

std::filesystem::path programFolder() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

} // namespace Caffeine::IO
