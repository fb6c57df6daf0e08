#include "mesh/VertexCache.hpp"

#include <meshoptimizer.h>

namespace Caffeine::Tools::Meshes {

bool hasCrowdedVertices(std::span<const u32> indices, usize vertexCount) {
    // Lets through a fan of 16,384 triangles, or any number of fans of 768.
    constexpr u64 kFreeSteps = u64{1} << 28;
    constexpr u64 kStepsPerCorner = 256;
    std::vector<u32> triangles(vertexCount);
    u64 steps = 0;
    for (const u32 index : indices) {
        steps += 2 * u64{triangles[index]++} + 1;
    }
    return steps > kFreeSteps + kStepsPerCorner * indices.size();
}

std::vector<u32> orderForVertexCache(std::span<const u32> indices, usize vertexCount) {
    constexpr u32 kFifoSize = 16;
    std::vector<u32> ordered(indices.size());
    if (hasCrowdedVertices(indices, vertexCount)) {
        meshopt_optimizeVertexCacheFifo(ordered.data(), indices.data(), indices.size(), vertexCount,
                                        kFifoSize);
    } else {
        meshopt_optimizeVertexCache(ordered.data(), indices.data(), indices.size(), vertexCount);
    }
    return ordered;
}

} // namespace Caffeine::Tools::Meshes
