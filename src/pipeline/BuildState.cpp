#include "pipeline/BuildState.hpp"

#include <caffeine/debug/Profiler.hpp>

#include "core/Failure.hpp"
#include "pipeline/AssetNames.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

// The file is kStateSignature, then entries: u32 size, u32 CRC-32, and that many bytes, of which
// the first is a StateEntry. A later version may add kinds of entry, and fields at an entry's end.
namespace Caffeine::Tools {
namespace {

constexpr std::string_view kStateSignature = "Caffeine build state 1\n";
constexpr usize kEntryHeaderBytes = 2 * sizeof(u32);

enum class StateEntry : u8 { Recipe, Asset, Removal };

/// Appends one entry to a log; it is complete when this is destroyed.
class EntryWriter {
public:
    EntryWriter(std::string& log, StateEntry kind) : m_log(log), m_start(log.size()) {
        m_log.append(kEntryHeaderBytes, '\0');
        plain(kind);
    }
    ~EntryWriter() {
        const Bytes body = asBytes(m_log).subspan(m_start + kEntryHeaderBytes);
        const std::array<u32, 2> header{static_cast<u32>(body.size()), IO::crc32(body)};
        std::memcpy(&m_log[m_start], header.data(), kEntryHeaderBytes);
    }

    template <typename T>
    void plain(const T& value) {
        m_log += asText(bytesOf(value));
    }
    void flag(bool value) { plain(static_cast<u8>(value)); }
    void text(std::string_view value) {
        plain(static_cast<u32>(value.size()));
        m_log += value;
    }
    template <typename T, typename Each>
    void list(const std::vector<T>& items, Each each) {
        plain(static_cast<u32>(items.size()));
        std::for_each(items.begin(), items.end(), each);
    }

private:
    std::string& m_log;
    usize m_start;
};

/// The inverse of EntryWriter. Past the end it reads nothing, and isSound() turns false.
class EntryReader {
public:
    explicit EntryReader(Bytes bytes) : m_rest(bytes) {}
    bool isSound() const { return m_isSound; }

    template <typename T>
    void plain(T& value) {
        if (const Bytes bytes = take(sizeof(T)); m_isSound) value = loadUnaligned<T>(bytes.data());
    }
    void flag(bool& value) { value = next<u8>() != 0; }
    void text(std::string& value) { value = asText(take(next<u32>())); }
    template <typename T, typename Each>
    void list(std::vector<T>& items, Each each) {
        for (u32 count = next<u32>(); count > 0 && m_isSound; --count) {
            each(items.emplace_back());
        }
    }
    template <typename T>
    T next() {
        T value{};
        plain(value);
        return value;
    }
    Bytes take(usize size) {
        m_isSound = m_isSound && size <= m_rest.size();
        if (!m_isSound) return {};
        return std::exchange(m_rest, m_rest.subspan(size)).first(size);
    }

private:
    Bytes m_rest;
    bool m_isSound = true;
};

/// The layout of a record, for both reading and writing.
template <typename Stream, typename Record>
void transferRecord(Stream& stream, Record& record) {
    const auto transferInput = [&](auto& input) {
        stream.text(input.path);
        stream.flag(input.wasFound);
        stream.plain(input.stamp);
        stream.plain(input.digest);
    };
    stream.text(record.output);
    stream.plain(record.outputStamp);
    stream.plain(record.outputCrc);
    stream.plain(record.type);
    transferInput(record.source);
    stream.plain(record.sourceCrc);
    stream.list(record.dependencies, transferInput);
    stream.list(record.diagnostics, [&](auto& diagnostic) {
        stream.plain(diagnostic.severity);
        stream.text(diagnostic.message);
    });
}

} // namespace

i64 stampClockNs() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

IO::FileStamp settledStamp(const IO::FileStamp& stamp, i64 readAtNs) {
    constexpr i64 kSecond = 1'000'000'000;
    // Kernels stamp with a clock that ticks every 10 ms at worst. FAT keeps even seconds.
    const i64 tick = stamp.changedNs % kSecond == 0 ? 2 * kSecond : 0;
    return stamp.changedNs < readAtNs - tick - kSecond / 50 ? stamp : IO::FileStamp{stamp.size};
}

BuildState::BuildState(std::filesystem::path path) : m_path(std::move(path)) {
    const Debug::ProfileScope scope("batch.load-state");
    const auto file = IO::readFile(m_path);
    if (!file || !asText(*file).starts_with(kStateSignature)) return;
    constexpr usize kUsualEntryBytes = 160;
    m_byOutput.reserve(file->size() / kUsualEntryBytes);
    m_logBytes = kStateSignature.size();
    for (EntryReader log(Bytes(*file).subspan(m_logBytes)); m_logBytes < file->size();) {
        const auto size = log.next<u32>();
        const auto crc = log.next<u32>();
        const Bytes entry = log.take(size);
        if (!log.isSound() || IO::crc32(entry) != crc || !replay(entry)) return;
        m_logBytes += kEntryHeaderBytes + size;
        ++m_logEntries;
    }
    m_wasIntact = true;
}

bool BuildState::replay(Bytes entry) {
    EntryReader reader(entry);
    const auto kind = reader.next<StateEntry>();
    if (kind == StateEntry::Asset) {
        const auto recipe = reader.next<u32>();
        AssetRecord record;
        transferRecord(reader, record);
        if (!reader.isSound() || recipe >= m_loggedRecipes.size() ||
            !IO::staysInside(record.output) || !record.output.ends_with(kCafExtension) ||
            !IO::staysInside(record.source.path)) {
            return false;
        }
        record.recipe = m_loggedRecipes[recipe];
        keep(std::move(record));
    } else if (kind == StateEntry::Recipe || kind == StateEntry::Removal) {
        std::string text;
        reader.text(text);
        if (kind == StateEntry::Removal) {
            m_byOutput.erase(text);
        } else {
            m_loggedRecipes.emplace_back(*m_recipeTexts.insert(std::move(text)).first);
        }
    }
    return reader.isSound();
}

AssetRecord& BuildState::keep(AssetRecord record) {
    AssetRecord& kept = m_storage.emplace_back(std::move(record));
    m_byOutput[kept.output] = &kept;
    return kept;
}

const AssetRecord* BuildState::find(std::string_view output) const {
    const auto found = m_byOutput.find(output);
    return found == m_byOutput.end() ? nullptr : found->second;
}

std::vector<const AssetRecord*> BuildState::records() const {
    std::vector<const AssetRecord*> all;
    all.reserve(m_byOutput.size());
    for (const auto& [output, record] : m_byOutput) {
        all.push_back(record);
    }
    std::sort(all.begin(), all.end(), [](auto* a, auto* b) { return a->output < b->output; });
    return all;
}

void BuildState::encode(const AssetRecord& record, std::string& log) {
    const auto place =
        static_cast<u32>(std::find(m_loggedRecipes.begin(), m_loggedRecipes.end(), record.recipe) -
                         m_loggedRecipes.begin());
    if (place == m_loggedRecipes.size()) {
        m_loggedRecipes.emplace_back(*m_recipeTexts.emplace(record.recipe).first);
        EntryWriter(log, StateEntry::Recipe).text(record.recipe);
    }
    EntryWriter entry(log, StateEntry::Asset);
    entry.plain(place);
    transferRecord(entry, record);
    ++m_logEntries;
}

Status BuildState::append(const std::string& entries) {
    const std::string bytes = m_logBytes == 0 ? std::string(kStateSignature) + entries : entries;
    // Whatever follows the last sound entry would hide the new ones.
    std::error_code problem;
    if (std::filesystem::file_size(m_path, problem) != m_logBytes && !problem) {
        std::filesystem::resize_file(m_path, m_logBytes, problem);
    }
    std::FILE* file = std::fopen(m_path.c_str(), "ab");
    const bool wasWritten = file && std::fwrite(bytes.data(), bytes.size(), 1, file) == 1;
    if (!file || std::fclose(file) != 0 || !wasWritten) {
        return failure("cannot write: {}", std::generic_category().message(errno)).about(m_path);
    }
    m_logBytes += bytes.size();
    return {};
}

Status BuildState::announce(const AssetRecord& record) {
    const std::lock_guard lock(m_logMutex);
    const usize loggedRecipes = m_loggedRecipes.size();
    std::string entries;
    encode(record, entries);
    Status logged = append(entries);
    if (!logged) m_loggedRecipes.resize(loggedRecipes);
    return logged;
}

void BuildState::put(AssetRecord record) {
    m_unsavedRecords.push_back(&keep(std::move(record)));
}

void BuildState::forget(std::string_view output) {
    m_unsavedRemovals.emplace_back(output);
    m_byOutput.erase(output);
}

Status BuildState::save() {
    const usize changes = m_unsavedRecords.size() + m_unsavedRemovals.size();
    if (changes == 0 && m_wasIntact) return {};
    std::string log;
    if (m_wasIntact && m_logEntries + changes <= size() + size() / 4) {
        for (const AssetRecord* record : std::exchange(m_unsavedRecords, {})) {
            encode(*record, log);
        }
        for (const std::string& output : std::exchange(m_unsavedRemovals, {})) {
            EntryWriter(log, StateEntry::Removal).text(output);
        }
        return append(log);
    }
    log = kStateSignature;
    m_loggedRecipes.clear();
    for (const AssetRecord* record : records()) {
        encode(*record, log);
    }
    const Status written = IO::writeFile(m_path, {asBytes(log)});
    return written ? written : written.error().about(m_path);
}

} // namespace Caffeine::Tools
