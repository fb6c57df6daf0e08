#include "cook/SourceFiles.hpp"

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "core/Ascii.hpp"
#include "core/Failure.hpp"
#include "io/Pages.hpp"

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

/// A large file is read in pieces, as providing fresh memory for it takes a thread long.
Result<Buffer> readInPieces(const IO::InputFile& file, Threading::JobSystem* jobs) {
    constexpr usize kPieceBytes = usize{4} << 20;
    if (file.size() <= kPieceBytes || file.size() > IO::kMaxFileBytes) return file.readAll();
    Buffer bytes(file.size());
    std::vector<Status> outcomes((bytes.size() + kPieceBytes - 1) / kPieceBytes);
    Threading::parallelFor(jobs, bytes.size(), kPieceBytes, [&](usize begin, usize end) {
        const std::span<u8> piece(&bytes[begin], end - begin);
        IO::prepareToFill(piece);
        outcomes[begin / kPieceBytes] = file.readAt(begin, piece);
    });
    for (const Status& outcome : outcomes)
        CF_TRY(outcome);
    return bytes;
}

/// `wanted` as the file system spells it, ignoring letter case; empty if it is not there at all.
fs::path spellingOnDisk(const fs::path& folder, const fs::path& wanted) {
    fs::path found;
    for (const fs::path& part : wanted) {
        std::error_code ignored;
        fs::path match = fs::exists(folder / found / part, ignored) ? part : fs::path();
        for (fs::directory_iterator entry(folder / found, ignored), end;
             match.empty() && entry != end; entry.increment(ignored)) {
            const fs::path name = entry->path().filename();
            if (lowerCase(name.string()) == lowerCase(part.string())) match = name;
        }
        if (match.empty()) return {};
        found /= match;
    }
    return found;
}

Error notFound(const fs::path& folder, const fs::path& wanted) {
    const fs::path other = spellingOnDisk(folder, wanted);
    if (other.empty() || other == wanted) return failure("not found");
    return failure("not found\n\"{}\" exists; names are case-sensitive on this file system",
                   other.string());
}

} // namespace

bool SourceFiles::isInside(const fs::path& path, const fs::path& root) {
    const fs::path relative = fs::absolute(path).lexically_normal().lexically_relative(
        fs::absolute(root).lexically_normal());
    return IO::staysInside(relative.string());
}

SourceFiles::SourceFiles(fs::path source, fs::path root, Threading::JobSystem* jobs,
                         TornCheck isTorn)
    : m_path(std::move(source)), m_root(std::move(root)), m_isTorn(std::move(isTorn)),
      m_source(read(m_path, jobs)) {}

SourceFiles::File SourceFiles::read(const fs::path& path, Threading::JobSystem* jobs) {
    const Debug::ProfileScope scope("read");
    const auto opened = IO::InputFile::open(path);
    if (!opened) return {opened.error(), {}};
    File file{readInPieces(*opened, jobs), opened->stamp()};
    if (m_isTorn && m_isTorn(path, file.stamp)) m_hasTornFile = true;
    return file;
}

const SourceFiles::File& SourceFiles::dependency(const fs::path& path) {
    const fs::path name = path.lexically_normal();
    if (const auto known = m_dependencies.find(name.string()); known != m_dependencies.end()) {
        return known->second;
    }
    const fs::path folder = m_path.has_parent_path() ? m_path.parent_path() : ".";
    const auto load = [&]() -> File {
        if (name.string().find('\0') != std::string::npos)
            return {failure("is not a file name"), {}};
        if (!m_root.empty() && !isInside(folder / name, m_root)) {
            return {failure("is outside the raw folder; move it in, or set allow-outside-files = "
                            "true in caffeine.toml"),
                    {}};
        }
        File file = read(folder / name);
        if (std::error_code problem;
            !file.bytes && !fs::exists(folder / name, problem) && !problem) {
            file.bytes = notFound(folder, name);
        }
        return file;
    };
    return m_dependencies.emplace(name.string(), load()).first->second;
}

u64 SourceFiles::totalBytes() const {
    u64 total = m_source.stamp.size;
    for (const auto& [name, file] : m_dependencies) {
        total += file.stamp.size;
    }
    return total;
}

CookContext SourceFiles::context(Threading::JobSystem* jobs) {
    const auto readDependency = [this](const fs::path& path) -> Result<Bytes> {
        const File& file = dependency(path);
        CF_TRY(file.bytes);
        return Bytes(*file.bytes);
    };
    return {m_path.filename().string(), *m_source.bytes, readDependency, jobs, {}};
}

} // namespace Caffeine::Tools
