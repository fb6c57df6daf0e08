#include "pipeline/cache/FolderStore.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace Caffeine::Tools::Cache {

void markAsUsed(const std::filesystem::path& file) {
    ::utimensat(AT_FDCWD, file.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

} // namespace Caffeine::Tools::Cache
