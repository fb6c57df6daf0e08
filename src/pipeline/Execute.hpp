#pragma once

#include "cook/SourceFiles.hpp"
#include "pipeline/Reporter.hpp"

namespace Caffeine::Tools {

/// Reports the assets that are up to date, and cooks the rest within the memory budget.
/// `cache` may be null.
void execute(Plan& plan, const BatchOptions& options, BuildState& state, Threading::JobSystem& jobs,
             SharedCache* cache, Reporter& reporter, const SourceFiles::TornCheck& isTorn);

} // namespace Caffeine::Tools
