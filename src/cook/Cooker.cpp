#include <caffeine/cook/Cooker.hpp>

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "cook/OptionCheck.hpp"
#include "cook/SourceFiles.hpp"
#include "core/Failure.hpp"

#include <array>

namespace Caffeine::Tools {
namespace {

namespace fs = std::filesystem;

bool wasRead(const fs::path& output, const fs::path& input, const SourceFiles& files) {
    std::error_code absent;
    for (const auto& [name, file] : files.dependencies()) {
        if (fs::equivalent(output, input.parent_path() / name, absent)) return true;
    }
    return fs::equivalent(output, input, absent);
}

/// Whether `output` holds something that a cook did not write, such as a second source.
bool holdsOtherData(const fs::path& output) {
    const auto file = IO::InputFile::open(output);
    if (!file || file->size() == 0 || output.extension() == ".caf") return false;
    std::array<u8, sizeof Assets::kCafMagic> magic{};
    return !file->readAt(0, magic) || loadUnaligned<u32>(magic.data()) != Assets::kCafMagic;
}

Status convertFile(const Cooker& cooker, const fs::path& input, const fs::path& output,
                   Threading::JobSystem& jobs, ConversionResult& result) {
    if (const Status valid = checkOptions(cooker.clone()->options()); !valid)
        return valid.error().about(input);
    SourceFiles files(input, {}, &jobs);
    if (!files.source().bytes) return files.source().bytes.error().about(input);

    CookContext context = files.context(&jobs);
    const auto cooked = cookAsset(cooker, context);
    result.diagnostics = std::move(context.diagnostics);
    result.inputBytes = files.totalBytes();
    if (!cooked) return cooked.error().about(input);

    if (wasRead(output, input, files)) {
        return failure("is a source file; choose another output").about(output);
    }
    if (holdsOtherData(output)) {
        return failure("exists and is not a .caf file; choose another output").about(output);
    }
    if (const Status written = IO::writeFile(output, {cooked->head, cooked->payload}); !written) {
        return written.error().about(output);
    }
    result.outputBytes = cooked->size();
    result.compressionRatio =
        static_cast<f32>(result.outputBytes) / static_cast<f32>(result.inputBytes);
    return {};
}

} // namespace

Result<IO::CafFile> cookAsset(const Cooker& cooker, CookContext& context) try {
    if (context.source.empty()) return failure("the file is empty");
    if (asText(context.source).starts_with("version https://git-lfs.")) {
        return failure("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    auto contents = cooker.cook(context);
    CF_TRY(contents);
    const Debug::ProfileScope scope("frame");
    return IO::packCaf(std::move(*contents));
} catch (const std::bad_alloc&) {
    return failure("out of memory");
}

ConversionResult cookFile(const Cooker& cooker, const fs::path& input, const fs::path& output,
                          Threading::JobSystem* jobs) {
    std::optional<Threading::JobSystem> ownJobs;
    if (!jobs) jobs = &ownJobs.emplace(Threading::JobSystem::coreCount() - 1);
    ConversionResult result;
    const Status status = convertFile(cooker, input, output, *jobs, result);
    result.success = static_cast<bool>(status);
    result.errorMessage = status.error().message;
    return result;
}

} // namespace Caffeine::Tools
