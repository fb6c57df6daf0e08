#include <caffeine/pipeline/AssetWatcher.hpp>

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/io/FolderWatcher.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "pipeline/Batch.hpp"
#include "pipeline/WatchedAssets.hpp"

#include <mutex>
#include <thread>

namespace Caffeine::Tools {
namespace {

using namespace std::chrono_literals;
using WatchClock = std::chrono::steady_clock;

/// A pass waits for this much quiet after a save, so that the files of one export go together.
constexpr auto kQuietAfterSave = 4ms;
/// Longer after a removal: some editors save by removing a file and making another.
constexpr auto kQuietAfterRemoval = 100ms;
/// Changes that never pause are cooked this often.
constexpr auto kLongestDelay = 1s;
/// A file that is open but has not grown for this long is taken to be whole.
constexpr auto kWriterPatience = 5s;
/// A file that has stayed empty for this long, with no event, is meant to be.
constexpr auto kEmptyFilePatience = 1s;

} // namespace

class AssetWatcher::Loop {
public:
    Loop(BatchOptions options, PassCallback onPass, CookerSet cookers, IO::FolderWatcher watcher)
        : m_options(std::move(options)), m_onAsset(std::move(m_options.onAsset)),
          m_onPass(std::move(onPass)), m_cookers(std::move(cookers)), m_watcher(std::move(watcher)),
          m_assets(m_options.inputDir), m_jobs(workerCountFor(m_options)) {
        m_options.cancel = &m_isStopping;
        m_options.onAsset = [this](const AssetResult& result) { report(result); };
        m_thread = std::thread([this] { run(); });
    }

    ~Loop() {
        m_isStopping = true;
        m_watcher.wake();
        m_thread.join();
    }

    void rescan() {
        m_wantsRescan = true;
        m_watcher.wake();
    }

    std::atomic<u64> passCount = 0;
    std::atomic<bool> isCooking = true;

private:
    void run() {
        if (Debug::Profiler::instance().isEnabled()) {
            Debug::Profiler::instance().setThreadName("Asset watcher");
        }
        noteChange("", true, 0ms);
        while (!m_isStopping) {
            const auto now = WatchClock::now();
            if (m_wantsRescan.exchange(false)) noteChange("", true, 0ms);
            const auto nextEvent = giveUpOnWriters(now);
            if (m_passIsDueAt && *m_passIsDueAt <= now && !isSettingsBeingWritten()) {
                runPass();
            } else if (nextEvent) {
                note(
                    m_watcher.wait(std::chrono::ceil<std::chrono::milliseconds>(*nextEvent - now)));
            } else {
                note(m_watcher.wait());
            }
        }
    }

    bool isSettingsBeingWritten() const {
        return m_writers.contains(std::string(kSettingsFileName));
    }

    IO::FileStamp settingsStamp() const {
        const auto stamp =
            IO::stampOf(std::filesystem::path(m_options.inputDir) / kSettingsFileName);
        return stamp ? *stamp : IO::FileStamp();
    }

    /// Whether what a scan has just read is a caffeine.toml that was saved whole. A save in place
    /// empties the file before its first event is sent, and empty settings would cook everything.
    bool areSettingsSteady(const IO::FileStamp& beforeScan) {
        const IO::FileStamp now = settingsStamp();
        if (now != m_announcedSettings) {
            m_writers.try_emplace(std::string(kSettingsFileName),
                                  WatchClock::now() + kWriterPatience);
        }
        return now == beforeScan && !isSettingsBeingWritten();
    }

    /// Returns when the loop next has something to do without an event.
    std::optional<WatchClock::time_point> giveUpOnWriters(WatchClock::time_point now) {
        std::optional<WatchClock::time_point> next;
        for (auto writer = m_writers.begin(); writer != m_writers.end();) {
            if (writer->second > now) {
                next = std::min(writer->second, next.value_or(writer->second));
                ++writer;
                continue;
            }
            noteChange(writer->first, false, 0ms);
            writer = m_writers.erase(writer);
        }
        if (!m_passIsDueAt || isSettingsBeingWritten()) return next;
        return std::max(now, std::min(*m_passIsDueAt, next.value_or(*m_passIsDueAt)));
    }

    void note(const IO::FolderChanges& events) {
        if (!events.problem.empty()) m_problems.insert(events.problem);
        if (events.overflowed || !events.problem.empty()) noteChange("", true, kQuietAfterRemoval);
        for (const auto& [path, kind] : events.changes) {
            const std::string key = m_assets.keyOf(path);
            if (kind == IO::ChangeKind::Writing) {
                m_writers[key] = WatchClock::now() + kWriterPatience;
                continue;
            }
            m_writers.erase(key);
            noteChange(key, kind == IO::ChangeKind::Folder,
                       kind == IO::ChangeKind::Written ? kQuietAfterSave : kQuietAfterRemoval);
        }
    }

    void noteChange(const std::string& key, bool isFolder, std::chrono::milliseconds quiet) {
        const bool isHidden = key.starts_with('.') || key.find("/.") != std::string::npos;
        if (key.empty() || key == kSettingsFileName) {
            m_hasAllChanged = true;
            m_announcedSettings = settingsStamp();
        } else if (isFolder) {
            m_changed.folders.insert(key);
        } else if (m_assets.isInput(key) || (!isHidden && m_cookers.forFile(key))) {
            m_changed.files.insert(key);
        } else {
            // A cook in progress may turn out to have read it.
            if (isCooking) m_strangers.push_back(key);
            return;
        }
        schedulePass(quiet);
    }

    void schedulePass(std::chrono::milliseconds quiet) {
        const auto now = WatchClock::now();
        if (!m_passIsDueAt) m_firstChangeAt = now;
        m_passIsDueAt = std::min(std::max(now + quiet, m_passIsDueAt.value_or(now)),
                                 m_firstChangeAt + kLongestDelay);
    }

    void runPass() {
        isCooking = true;
        m_passIsDueAt.reset();
        const PathSet changed = std::exchange(m_changed, {});
        const bool hasAllChanged = std::exchange(m_hasAllChanged, false) || !m_lastPassScanned;
        m_lastPassScanned = false;
        PathSet beingWritten;
        const IO::FileStamp settings = settingsStamp();
        bool isAbandoned = false;

        BatchHooks hooks{.jobs = &m_jobs, .caches = &m_caches};
        hooks.onScan = [&](const Plan& plan) {
            // Every file that the scan found has sent its first event by now.
            note(m_watcher.wait(0ms));
            isAbandoned = !areSettingsSteady(settings);
            if (isAbandoned) return false;
            m_plan = &plan;
            m_lastPassScanned = true;
            for (const auto& [key, deadline] : m_writers) {
                beingWritten.files.insert(key);
            }
            for (AssetResult& gone : m_assets.beginPass(plan)) {
                m_unreportedRemovals.emplace(gone.source, std::move(gone));
            }
            return true;
        };
        hooks.filter = [&](const PlannedAsset& asset) {
            return m_assets.choose(asset, changed, hasAllChanged, beingWritten);
        };
        hooks.isTorn = [this](const auto& path, const auto& stamp) {
            return putOffIfTorn(path, stamp);
        };
        BatchReport report = runBatch(m_cookers, m_options, hooks);
        if (isAbandoned) return schedulePass(kQuietAfterSave);
        m_options.forceRebuild = m_options.forceRebuild && !m_lastPassScanned;

        for (const auto& [source, gone] : std::exchange(m_unreportedRemovals, {})) {
            if (m_onAsset) m_onAsset(gone);
        }
        report.warnings.insert(report.warnings.end(), m_problems.begin(), m_problems.end());
        m_problems.clear();
        isCooking = false;
        for (const std::string& key : std::exchange(m_strangers, {})) {
            noteChange(key, false, kQuietAfterSave);
        }
        if (m_onPass) m_onPass(report);
        ++passCount;
    }

    /// A save can begin after the scan. If one had by the time that this file was read, another
    /// pass is asked for.
    bool putOffIfTorn(const std::filesystem::path& path, const IO::FileStamp& whenOpened) {
        const std::lock_guard lock(m_passMutex);
        note(m_watcher.wait(0ms));
        const std::string key = m_assets.keyOf(IO::absolutePath(path));
        const auto now = IO::stampOf(path);
        // A save in place empties the file before its first event is sent, on a busy disk long
        // before.
        if (whenOpened.size == 0 && std::exchange(m_seenEmpty[key], whenOpened) != whenOpened) {
            m_writers.try_emplace(key, WatchClock::now() + kEmptyFilePatience);
        }
        const bool isTorn = m_writers.contains(key) || (now && *now != whenOpened);
        if (isTorn) schedulePass(kQuietAfterRemoval);
        return isTorn;
    }

    void report(const AssetResult& result) {
        std::unique_lock lock(m_passMutex);
        if (result.status == AssetStatus::Removed) {
            if (m_plan->find(result.source)) return;
            m_unreportedRemovals.erase(result.source);
        } else {
            for (const std::string& outside : m_assets.learn(result)) {
                // It may have changed between the cook and this watch.
                m_strangers.push_back(outside);
                const auto folder = std::filesystem::path(outside).parent_path();
                const Status watched = m_watcher.watchFolder(folder);
                if (!watched) m_problems.insert(watched.error().about(folder).message);
            }
        }
        lock.unlock();
        if (m_onAsset) m_onAsset(result);
    }

    BatchOptions m_options;
    std::function<void(const AssetResult&)> m_onAsset;
    PassCallback m_onPass;
    CookerSet m_cookers;
    IO::FolderWatcher m_watcher;
    WatchedAssets m_assets;
    Threading::JobSystem m_jobs;
    CacheKeeper m_caches;

    /// While a pass cooks, its threads hold this to use m_watcher, m_assets and what follows.
    std::mutex m_passMutex;
    PathSet m_changed;
    bool m_hasAllChanged = false;
    IO::FileStamp m_announcedSettings; ///< As of the last event about that file.
    /// Files that are open for writing, and when to stop waiting for each.
    std::map<std::string, WatchClock::time_point> m_writers;
    std::map<std::string, IO::FileStamp> m_seenEmpty;
    /// Files that changed during a pass, and that no asset was known to read.
    std::vector<std::string> m_strangers;
    WatchClock::time_point m_firstChangeAt;
    std::optional<WatchClock::time_point> m_passIsDueAt;

    const Plan* m_plan = nullptr; ///< Only while its pass reports assets.
    bool m_lastPassScanned = false;
    std::map<std::string, AssetResult> m_unreportedRemovals;
    std::set<std::string> m_problems;

    std::atomic<bool> m_isStopping = false;
    std::atomic<bool> m_wantsRescan = false;
    std::thread m_thread;
};

Result<AssetWatcher> AssetWatcher::start(BatchOptions options, PassCallback onPass,
                                         CookerSet cookers) {
    if (options.shard) return Error{"a shard cannot be watched"};
    if (const auto raw = Folder::open(options.inputDir); !raw) {
        return raw.error().about(options.inputDir);
    }
    auto watcher = IO::FolderWatcher::create();
    const Status watched = watcher ? watcher->watchTree(options.inputDir) : watcher.error();
    if (!watched) return watched.error().about(options.inputDir);
    return AssetWatcher(std::make_unique<Loop>(std::move(options), std::move(onPass),
                                               std::move(cookers), std::move(*watcher)));
}

AssetWatcher::AssetWatcher(std::unique_ptr<Loop> loop) : m_loop(std::move(loop)) {}
AssetWatcher::AssetWatcher(AssetWatcher&& other) noexcept = default;
AssetWatcher& AssetWatcher::operator=(AssetWatcher&& other) noexcept = default;
AssetWatcher::~AssetWatcher() = default;

u64 AssetWatcher::passCount() const {
    return m_loop->passCount;
}

bool AssetWatcher::isCooking() const {
    return m_loop->isCooking;
}

void AssetWatcher::rescan() {
    m_loop->rescan();
}

} // namespace Caffeine::Tools
