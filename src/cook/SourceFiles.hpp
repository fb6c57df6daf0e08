#pragma once

#include <caffeine/cook/CookContext.hpp>
#include <caffeine/io/File.hpp>

#include <map>

namespace Caffeine::Tools {

/// The files that one cook reads, each read once and kept, so that what is hashed is what was
/// cooked. For one thread at a time.
class SourceFiles {
public:
    struct File {
        Result<Buffer> bytes;
        IO::FileStamp stamp; ///< From before the bytes were read; zero if they could not be.
    };

    /// Whether a file that has just been read may have been caught in the middle of a save.
    using TornCheck = std::function<bool(const std::filesystem::path&, const IO::FileStamp&)>;

    /// With a `root`, a dependency outside that folder is refused. `jobs` share the reading of a
    /// large source.
    explicit SourceFiles(std::filesystem::path source, std::filesystem::path root = {},
                         Threading::JobSystem* jobs = nullptr, TornCheck isTorn = nullptr);
    SourceFiles(const SourceFiles&) = delete;
    SourceFiles& operator=(const SourceFiles&) = delete;

    const File& source() const { return m_source; }
    /// Reads a file by its path from the source's folder, unless it has been read already.
    const File& dependency(const std::filesystem::path& path);
    /// All that were asked for, by their normalised paths from the source's folder.
    const std::map<std::string, File>& dependencies() const { return m_dependencies; }
    /// Also ends the life of their bytes.
    void forgetDependencies() { m_dependencies.clear(); }
    u64 totalBytes() const;
    /// Whether the check has said so of any file.
    bool hasTornFile() const { return m_hasTornFile; }

    /// Links are not resolved: one that the user put inside `root` is part of it.
    static bool isInside(const std::filesystem::path& path, const std::filesystem::path& root);

    /// A context that reads through this object. The source must have been read.
    CookContext context(Threading::JobSystem* jobs);

private:
    File read(const std::filesystem::path& path, Threading::JobSystem* jobs = nullptr);

    std::filesystem::path m_path;
    std::filesystem::path m_root;
    TornCheck m_isTorn;
    bool m_hasTornFile = false;
    File m_source;
    std::map<std::string, File> m_dependencies;
};

} // namespace Caffeine::Tools
