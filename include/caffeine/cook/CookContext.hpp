#pragma once

#include <caffeine/core/Buffer.hpp>
#include <caffeine/core/Result.hpp>

#include <filesystem>
#include <functional>
#include <vector>

namespace Caffeine::Threading {
class JobSystem;
}

namespace Caffeine::Tools {

/// Something that the user should know about an asset that did cook.
struct Diagnostic {
    enum class Severity : u8 { Note, Warning } severity = Severity::Warning;
    std::string message; ///< Does not name the source file.
};

/// All that a cook may see of the world: its source, and the files that the source names. What it
/// reads is therefore exactly what a build key covers. For the thread that runs the cook.
struct CookContext {
    /// The source's name without its folder, which no output may depend on.
    std::string fileName;
    Bytes source;
    /// Reads a file by its path from the source's folder. The bytes last as long as the context.
    /// A file that could not be read is a dependency too. An error gives the cause, without the
    /// path, and points out a name that differs only in letter case.
    std::function<Result<Bytes>(const std::filesystem::path&)> readDependency =
        [](const std::filesystem::path&) -> Result<Bytes> { return Error{"not found"}; };
    /// For spreading one asset over threads; may be null.
    Threading::JobSystem* jobs = nullptr;
    std::vector<Diagnostic> diagnostics;

    void note(std::string message) {
        diagnostics.push_back({Diagnostic::Severity::Note, std::move(message)});
    }
    void warn(std::string message) {
        diagnostics.push_back({Diagnostic::Severity::Warning, std::move(message)});
    }
};

} // namespace Caffeine::Tools
