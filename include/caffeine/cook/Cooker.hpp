#pragma once

#include <caffeine/cook/CookContext.hpp>
#include <caffeine/cook/Option.hpp>
#include <caffeine/io/Caf.hpp>

#include <memory>
#include <variant>

namespace Caffeine::Tools {

/// One line of `inspect`.
struct Fact {
    /// In camelCase. A dot nests it in JSON: "bounds.min".
    std::string name;
    std::variant<bool, u64, f64, std::string, std::vector<f64>> value;
};

/// Everything that the tools know about one type of asset, with one set of options. It works on
/// memory only. Any number of threads may call its const methods at once. Errors give the cause;
/// the caller names the file.
class Cooker {
public:
    virtual ~Cooker() = default;
    virtual std::unique_ptr<Cooker> clone() const = 0;

    virtual Assets::AssetType type() const = 0;
    /// Of the sources that it takes, in lower case with the dot.
    virtual std::vector<std::string> extensions() const = 0;
    /// Changes whenever the same source and options could give other bytes: the cooker's own
    /// revision, and the versions of the libraries that shape its output.
    virtual std::string version() const = 0;
    /// Every option that shapes the output, bound to this cooker.
    virtual std::vector<Option> options() = 0;

    /// Roughly the most memory that cook() needs, from a quick look at the source.
    virtual u64 estimateMemory(const CookContext& context) const = 0;
    virtual Result<IO::CafContents> cook(CookContext& context) const = 0;

    /// Checks a cooked asset as thoroughly as loading it does, and says what it holds.
    virtual Result<std::vector<Fact>> inspect(const IO::CafView& caf) const = 0;
    /// As inspect() checks, less any decoding: for an asset whose checksums vouch for its payload.
    virtual Status checkLayout(const IO::CafView& caf) const {
        CF_TRY(inspect(caf));
        return {};
    }
    /// A cooked asset as a file that other programs open. `extension` is in lower case with the
    /// dot; the error for one that does not fit lists those that do.
    virtual Result<Buffer> exportAs(const IO::CafView& caf, std::string_view extension) const = 0;
};

/// What came of cooking one file.
struct ConversionResult {
    bool success = false;
    std::string errorMessage; ///< Names the file and the cause.
    u64 inputBytes = 0;       ///< The source and the files that it names.
    u64 outputBytes = 0;
    f32 compressionRatio = 0.0f; ///< outputBytes / inputBytes
    std::vector<Diagnostic> diagnostics;
};

/// Cooks and frames one asset. Running out of memory is an Error like any other.
Result<IO::CafFile> cookAsset(const Cooker& cooker, CookContext& context);

/// Cooks one file into another, on `jobs` or, if that is null, on every core. On failure an
/// earlier output stays as it was. It overwrites nothing but a .caf file that it did not read.
ConversionResult cookFile(const Cooker& cooker, const std::filesystem::path& input,
                          const std::filesystem::path& output,
                          Threading::JobSystem* jobs = nullptr);

} // namespace Caffeine::Tools
