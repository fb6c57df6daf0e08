#include "core/HugePages.hpp"

#include <sys/mman.h>

#include <memory>

namespace Caffeine {

void preferHugePages(u8* memory, usize size) {
    constexpr usize kHugePage = usize{2} << 20;
    void* start = memory;
    if (std::align(kHugePage, kHugePage, start, size)) {
        ::madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
    }
}

} // namespace Caffeine
