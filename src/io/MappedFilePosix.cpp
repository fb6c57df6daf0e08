#include <caffeine/io/MappedFile.hpp>

#include "io/SystemFailure.hpp"

#include <sys/mman.h>

namespace Caffeine::IO {

Result<MappedFile> MappedFile::open(const std::filesystem::path& path) {
    const auto input = InputFile::open(path);
    CF_TRY(input);
    MappedFile file;
    if (input->size() == 0) return file; // mmap refuses a length of zero
    const void* start =
        ::mmap(nullptr, input->size(), PROT_READ, MAP_SHARED, input->m_descriptor, 0);
    if (start == MAP_FAILED) return systemFailure("map");
    file.m_bytes = {static_cast<const u8*>(start), input->size()};
    return file;
}

MappedFile::~MappedFile() {
    if (!m_bytes.empty()) ::munmap(const_cast<u8*>(m_bytes.data()), m_bytes.size());
}

} // namespace Caffeine::IO
