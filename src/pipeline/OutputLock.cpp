#include "pipeline/OutputLock.hpp"

#include "core/Failure.hpp"

#include <fstream>
#include <thread>

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

constexpr auto kLockRetryPeriod = std::chrono::milliseconds(10);

template <typename Iterator>
void removeTemporaries(const fs::path& folder) {
    std::error_code problem;
    for (Iterator entry(folder, fs::directory_options::skip_permission_denied, problem), end;
         entry != end; entry.increment(problem)) {
        if (IO::isTemporaryName(entry->path().filename().string())) {
            fs::remove(entry->path(), problem);
        }
    }
}

} // namespace

Result<std::unique_ptr<OutputLock>> OutputLock::take(const BatchOptions& options) {
    const fs::path folder = fs::path(options.outputDir) / kStateFolderName;
    if (std::error_code problem; !fs::create_directories(folder, problem) && problem) {
        return failure("cannot write there: {}", problem.message()).about(options.outputDir);
    }
    auto lock = FileLock::open(folder / "lock");
    if (!lock) return lock.error().about(folder / "lock");
    for (bool hasWaited = false;; hasWaited = true) {
        const auto taken = lock->tryTake();
        if (!taken) return taken.error().about(folder / "lock");
        if (*taken) break;
        if (options.cancel && *options.cancel) return Error{};
        if (options.onWait && !hasWaited) options.onWait();
        std::this_thread::sleep_for(kLockRetryPeriod);
    }

    const fs::path marker = folder / "unfinished";
    if (std::error_code problem; fs::exists(marker, problem)) {
        removeTemporaries<fs::recursive_directory_iterator>(options.outputDir);
        if (!options.manifestPath.empty()) {
            removeTemporaries<fs::directory_iterator>(
                fs::absolute(options.manifestPath, problem).parent_path());
        }
    } else if (!std::ofstream(marker)) {
        return failure("cannot write there: {}", std::generic_category().message(errno))
            .about(options.outputDir);
    }
    return std::make_unique<OutputLock>(std::move(*lock), marker);
}

OutputLock::OutputLock(FileLock lock, fs::path markerPath)
    : m_lock(std::move(lock)), m_markerPath(std::move(markerPath)) {}

OutputLock::~OutputLock() {
    std::error_code ignored;
    fs::remove(m_markerPath, ignored);
}

} // namespace Caffeine::Tools
