#pragma once

#include "pipeline/Reporter.hpp"

namespace Caffeine::Tools {

/// Ends a batch: writes the manifest, then removes the outputs that it no longer names, then saves
/// the state. In that order, a kill at any moment leaves a manifest whose files all exist.
void commit(Plan& plan, const BatchOptions& options, BuildState& state, Reporter& reporter);

/// Fails if writing the batch's manifest would destroy a source or an output.
Status checkManifestPath(const CookerSet& cookers, const BatchOptions& options);

} // namespace Caffeine::Tools
