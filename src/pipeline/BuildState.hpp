#pragma once

#include <caffeine/io/File.hpp>
#include <caffeine/pipeline/SharedCache.hpp>

#include <deque>
#include <mutex>
#include <set>
#include <unordered_map>

namespace Caffeine::Tools {

/// A file as one cook found it.
struct InputRecord {
    std::string
        path; ///< The source's from the raw folder; a dependency's from the source's folder.
    bool wasFound = false;
    /// While the file has this stamp, it has these bytes.
    IO::FileStamp stamp;
    Digest digest{};
};

/// How one output was made. It holds true of any file with that size and checksum, so a record that
/// is out of date can cause a needless cook, but never a wrong skip.
struct AssetRecord {
    std::string output;
    IO::FileStamp outputStamp;
    u32 outputCrc = 0; ///< The head's checksum, which covers the payload's.
    Assets::AssetType type = Assets::AssetType::Texture;
    std::string_view recipe; ///< A Recipe's text, which the state or the Recipe owns.
    InputRecord source;
    u32 sourceCrc = 0;
    std::vector<InputRecord> dependencies;
    std::vector<Diagnostic> diagnostics;
};

/// `stamp` if it is old enough that any change after `readAtNs` must give another; otherwise one
/// that has only the size, and so matches no file.
IO::FileStamp settledStamp(const IO::FileStamp& stamp, i64 readAtNs);
/// The time on the clock that stamps use.
i64 stampClockNs();

/// The record of the outputs that batches wrote to a folder. Its file is a log of checksummed
/// entries, so a batch that is killed keeps what it finished, and a small change is a small write.
/// Only the holder of the folder's lock may write it. For one thread at a time, but see announce().
class BuildState {
public:
    /// Reads up to the first damaged entry. A missing file is an empty state.
    explicit BuildState(std::filesystem::path path);

    /// Whether the file was there, and sound to its end.
    bool wasIntact() const { return m_wasIntact; }
    /// Null if there is none. Valid until that output is put or forgotten.
    const AssetRecord* find(std::string_view output) const;
    std::vector<const AssetRecord*> records() const;
    usize size() const { return m_byOutput.size(); }

    /// Logs a record whose output is about to be put in place, without changing find(). Any
    /// number of threads may call this and the const methods at once.
    Status announce(const AssetRecord& record);

    void put(AssetRecord record);
    void forget(std::string_view output);
    /// Logs what was put and forgotten, or writes the file afresh once much of it is outdated.
    Status save();

private:
    bool replay(Bytes entry);
    AssetRecord& keep(AssetRecord record);
    void encode(const AssetRecord& record, std::string& log);
    Status append(const std::string& entries);

    std::filesystem::path m_path;
    bool m_wasIntact = false;
    std::deque<AssetRecord> m_storage;
    std::unordered_map<std::string_view, AssetRecord*> m_byOutput;
    std::set<std::string, std::less<>> m_recipeTexts;

    std::mutex m_logMutex;
    std::vector<std::string_view> m_loggedRecipes; ///< An entry names one by its place here.
    u64 m_logBytes = 0;
    usize m_logEntries = 0;
    std::vector<const AssetRecord*> m_unsavedRecords;
    std::vector<std::string> m_unsavedRemovals;
};

} // namespace Caffeine::Tools
