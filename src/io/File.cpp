#include <caffeine/io/File.hpp>

#include "core/Failure.hpp"

#include <algorithm>

namespace Caffeine::IO {

Result<Buffer> InputFile::readAll() const {
    if (size() > kMaxFileBytes) return failure("the file has {} bytes; the limit is 4 GiB", size());
    Buffer bytes(size());
    CF_TRY(readAt(0, bytes));
    return bytes;
}

Result<Buffer> readFile(const std::filesystem::path& path) {
    const auto file = InputFile::open(path);
    CF_TRY(file);
    return file->readAll();
}

Status writeFile(const std::filesystem::path& path, std::initializer_list<Bytes> parts) {
    auto file = OutputFile::create(path);
    CF_TRY(file);
    for (const Bytes part : parts) {
        CF_TRY(file->append(part));
    }
    return file->commit();
}

bool staysInside(std::string_view path) {
    if (path.empty() || path.front() == '/' || path.find('\0') != std::string_view::npos) {
        return false;
    }
    for (usize start = 0; start <= path.size();) {
        const usize end = std::min(path.find('/', start), path.size());
        if (path.substr(start, end - start) == "..") return false;
        start = end + 1;
    }
    return true;
}

std::filesystem::path absolutePath(const std::filesystem::path& path) {
    std::error_code ignored; // what cannot be resolved fails when it is opened
    std::filesystem::path whole =
        path.is_absolute() ? std::filesystem::path() : std::filesystem::current_path(ignored);
    for (const std::filesystem::path& part : path) {
        if (part == "..") {
            const auto resolved = std::filesystem::canonical(whole, ignored);
            whole = (resolved.empty() ? whole : resolved).parent_path();
        } else if (!part.empty() && part != ".") {
            whole /= part;
        }
    }
    return whole;
}

} // namespace Caffeine::IO
