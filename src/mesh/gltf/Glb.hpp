#pragma once

#include <caffeine/core/Buffer.hpp>
#include <caffeine/core/Result.hpp>

namespace Caffeine::Tools::Meshes::Gltf {

struct Chunks {
    std::string_view json;
    Bytes binary;
};

/// The chunks of a GLB file; a file without GLB's signature is all JSON.
Result<Chunks> splitGlb(Bytes file);
/// Fails at 4 GiB.
Result<Buffer> joinGlb(const Chunks& chunks);

} // namespace Caffeine::Tools::Meshes::Gltf
