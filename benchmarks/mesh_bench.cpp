// `caf-encode mesh` against gltfpack, as whole processes with their default options, in turn.

#include <caffeine/core/ScopeTimer.hpp>

#include "support/Locations.hpp"
#include "support/Process.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace {

using namespace Caffeine;
using namespace Caffeine::Testing;
namespace fs = std::filesystem;

/// The best time and the worst memory over the runs of one command.
struct Cost {
    f64 seconds = INFINITY;
    f64 mebibytes = 0.0;

    void measure(std::vector<std::string> command) {
        const ScopeTimer timer;
        const ProcessResult result = runProcess(std::move(command));
        if (result.status != 0) throw std::runtime_error(result.err);
        seconds = std::min(seconds, timer.elapsedSeconds());
        mebibytes = std::max(mebibytes, static_cast<f64>(result.peakMemoryBytes) / (1 << 20));
    }
};

void compareWithGltfpack(benchmark::State& state, const fs::path& model) try {
    Cost ours;
    Cost peer;
    while (state.KeepRunning()) {
        const TempDir out;
        ours.measure({binDir() / "caf-encode", "mesh", model, out / "out.caf"});
        peer.measure({"gltfpack", "-i", model, "-o", out / "out.glb"});
    }
    state.counters["ours_s"] = ours.seconds;
    state.counters["peer_s"] = peer.seconds;
    state.counters["ours_MiB"] = ours.mebibytes;
    state.counters["peer_MiB"] = peer.mebibytes;
    state.counters["time_ratio"] = ours.seconds / peer.seconds;
    state.counters["memory_ratio"] = ours.mebibytes / peer.mebibytes;
} catch (const std::runtime_error& problem) {
    state.SkipWithError(problem.what());
}

/// A million triangles, as 98 placements of one sphere.
void largestCorpusMesh(benchmark::State& state) {
    compareWithGltfpack(state, corpusDir() / "meshes/gltf/MetalRoughSpheresNoTextures-Binary" /
                                   "MetalRoughSpheresNoTextures.glb");
    state.counters["ratio_goal"] = 1.5;
}
BENCHMARK(largestCorpusMesh)->Iterations(5)->Unit(benchmark::kMillisecond);

/// One surface in which nothing repeats. It has UVs, so we make tangents, which gltfpack does not.
void writeTerrain(const fs::path& path, i64 triangles) {
    const i64 side = std::llround(std::sqrt(static_cast<f64>(triangles) / 2));
    std::ofstream file(path);
    for (i64 row = 0; row <= side; ++row) {
        for (i64 column = 0; column <= side; ++column) {
            const f64 x = static_cast<f64>(column) / static_cast<f64>(side);
            const f64 z = static_cast<f64>(row) / static_cast<f64>(side);
            file << "v " << x << ' ' << 0.1 * std::sin(7 * x) << ' ' << z << "\nvt " << x << ' '
                 << z << "\nvn " << -0.7 * std::cos(7 * x) << " 1 0\n";
        }
    }
    for (i64 square = 0; square < side * side; ++square) {
        const i64 first = square + square / side + 1;
        file << 'f';
        for (const i64 corner : {first, first + side + 1, first + side + 2, first + 1}) {
            file << ' ' << corner << '/' << corner << '/' << corner;
        }
        file << '\n';
    }
}

void terrainObj(benchmark::State& state) {
    const TempDir dir;
    writeTerrain(dir / "terrain.obj", state.range(0));
    compareWithGltfpack(state, dir / "terrain.obj");
}
BENCHMARK(terrainObj)->Arg(100000)->Arg(1000000)->Iterations(3)->Unit(benchmark::kMillisecond);

void terrainGlb(benchmark::State& state) {
    const TempDir dir;
    writeTerrain(dir / "terrain.obj", state.range(0));
    // A failure of either shows as a missing model.
    runProcess({binDir() / "caf-encode", "mesh", dir / "terrain.obj", dir / "terrain.caf",
                "--no-optimize", "--no-tangents"});
    runProcess({binDir() / "caf-encode", "export", dir / "terrain.caf", dir / "terrain.glb"});
    compareWithGltfpack(state, dir / "terrain.glb");
}
BENCHMARK(terrainGlb)->Arg(100000)->Arg(1000000)->Iterations(3)->Unit(benchmark::kMillisecond);

} // namespace

BENCHMARK_MAIN();
