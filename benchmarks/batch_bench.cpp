// The whole cook, as a user runs it: each figure is a ratio to a baseline in the same run.
// CAFFEINE_BENCH_RAW names a real game's raw folder to cook in place of the generated one.

#include "SideBySide.hpp"
#include "support/Locations.hpp"
#include "support/Process.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

namespace Caffeine::Testing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// An uncompressed 24-bit TGA of smooth waves and a little noise, which BC7 has to work at.
std::string makeTga(u32 side) {
    std::string file(18, '\0');
    file[2] = 2;
    file[12] = file[14] = static_cast<char>(side & 255);
    file[13] = file[15] = static_cast<char>(side >> 8);
    file[16] = 24;
    std::vector<f32> wave(8 * usize{side});
    for (usize at = 0; at < wave.size(); ++at) {
        wave[at] = 120 + 100 * std::sin(static_cast<f32>(at) / 37);
    }
    std::minstd_rand noise(side);
    for (u32 y = 0; y < side; ++y) {
        for (u32 x = 0; x < side; ++x) {
            for (const u32 phase : {x + y, 3 * x + y, x + 5 * y}) {
                file += static_cast<char>(static_cast<u32>(wave[phase]) + noise() % 16);
            }
        }
    }
    return file;
}

void fillWithTextures(const TempDir& dir, i64 count, u32 side) {
    const std::string image = makeTga(side);
    for (i64 index = 0; index < count; ++index) {
        dir.write(fmt::format("raw/folder{}/sprite{}.tga", index / 100, index), image);
    }
}

void mustRun(const Words& command) {
    const ProcessResult result = runProcess(command);
    if (result.status != 0) throw std::runtime_error(result.err);
}

void runBatch(const fs::path& raw, const fs::path& out, Words flags = {}) {
    flags.insert(flags.begin(),
                 {binDir() / "caf-encode", "batch", raw, out, "--manifest", out / "manifest.json"});
    mustRun(flags);
}

/// Times are for one asset, and at 100,000 should be at most 1.2 times those at 10,000.
void nothingToDo(benchmark::State& state) {
    const TempDir dir;
    fillWithTextures(dir, state.range(0), 4);
    const auto batch = [&] { runBatch(dir / "raw", dir / "out"); };
    batch();
    Benchmarks::compareSideBySide(state, 3, state.range(0), batch, [&] {
        mustRun({"find", dir / "raw", dir / "out", "-printf", "%s\\n"});
    });
}

void reportSpeedUp(benchmark::State& state, const fs::path& raw) {
    const TempDir outputs;
    int runs = 0;
    const auto cookWith = [&](const char* jobs) {
        runBatch(raw, outputs / std::to_string(runs++), {"--texture-format=BC7", "--jobs", jobs});
    };
    Benchmarks::compareSideBySide(
        state, 1 / 1.8, 1, [&] { cookWith("2"); }, [&] { cookWith("1"); });
}

void twoThreadsOnAFolder(benchmark::State& state) {
    if (const char* game = std::getenv("CAFFEINE_BENCH_RAW")) return reportSpeedUp(state, game);
    const TempDir dir;
    fillWithTextures(dir, 600, 256);
    reportSpeedUp(state, dir / "raw");
}

void twoThreadsOnOneTexture(benchmark::State& state) {
    const TempDir dir;
    fillWithTextures(dir, 1, 8192);
    reportSpeedUp(state, dir / "raw");
}

BENCHMARK(nothingToDo)->Arg(10'000)->Arg(100'000)->Iterations(9);
BENCHMARK(twoThreadsOnAFolder)->Iterations(3);
BENCHMARK(twoThreadsOnOneTexture)->Iterations(3);

} // namespace
} // namespace Caffeine::Testing

int main(int count, char** words) try {
    benchmark::Initialize(&count, words);
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::RunSpecifiedBenchmarks();
    return 0;
} catch (const std::exception& problem) {
    fmt::print(stderr, "{}\n", problem.what());
    return 1;
}
