#include <caffeine/assets/AssetManager.hpp>
#include <caffeine/core/ScopeTimer.hpp>
#include <caffeine/io/Pack.hpp>

#include "support/CookedAssets.hpp"
#include "support/TempDir.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <malloc.h>

#include <cstdio>

// Files are in the page cache. A goal's ratio is a counter, against fread in the same iteration.
namespace {

using namespace Caffeine;
using namespace Caffeine::Assets;
using namespace Caffeine::Testing;

/// Different textures, loose and in a pack.
struct CookedGame {
    CookedGame(u32 count, u32 side) {
        for (u32 i = 0; i < count; ++i) {
            Buffer pixels = Buffer::zeroed(usize{side} * side * 4);
            std::memcpy(pixels.data(), &i, sizeof i);
            const IO::ManifestEntry& entry = entries.emplace_back(IO::ManifestEntry{
                fmt::format("texture{}", i), fmt::format("folder{}/texture{}.caf", i / 100, i)});
            dir.write(
                "loose/" + entry.path,
                cafFile(AssetType::Texture, TextureMetadata{side, side, 0, 1}, std::move(pixels)));
        }
        must(IO::writePack(loose, entries, pack));
    }

    TempDir dir;
    const std::filesystem::path loose = dir / "loose";
    const std::filesystem::path pack = dir / "game.pack";
    std::vector<IO::ManifestEntry> entries;
};

/// 1,000 textures of 1 MiB.
const CookedGame& largeTextures() {
    static const CookedGame game(1000, 512);
    return game;
}

f64 secondsToFread(const CookedGame& game) {
    std::vector<std::unique_ptr<u8[]>> files;
    const usize size = std::filesystem::file_size(game.loose / game.entries[0].path);
    const ScopeTimer timer;
    for (const IO::ManifestEntry& entry : game.entries) {
        std::FILE* file = std::fopen((game.loose / entry.path).c_str(), "rb");
        u8* memory = files.emplace_back(new u8[size]).get();
        if (!file || std::fread(memory, 1, size, file) != size) throw std::runtime_error("fread");
        std::fclose(file);
    }
    return timer.elapsedSeconds();
}

enum class From { Loose, Pack };

/// On this thread, or else with its help on one worker.
f64 secondsToLoad(const CookedGame& game, From from, bool async) {
    Threading::JobSystem jobs(async ? 1 : 0);
    std::vector<AssetHandle<Texture>> textures;
    const ScopeTimer timer;
    AssetManager assets(&jobs, from == From::Loose ? game.loose.c_str() : "absent", 4096);
    if (from == From::Pack && !assets.mountPack(game.pack.c_str())) {
        throw std::runtime_error(assets.lastError());
    }
    for (const IO::ManifestEntry& entry : game.entries) {
        textures.push_back(async ? assets.loadAsync<Texture>(entry.path.c_str())
                                 : assets.loadSync<Texture>(entry.path.c_str()));
    }
    jobs.waitIdle();
    for (const auto& texture : textures) {
        if (!texture) throw std::runtime_error(texture.error());
    }
    return timer.elapsedSeconds();
}

void load1000Textures(benchmark::State& state, From from, bool async) {
    const CookedGame& game = largeTextures();
    // Untimed, to bring back whatever the system has dropped from the page cache.
    secondsToFread(game);
    secondsToLoad(game, from, async);
    f64 freadSeconds = 0;
    f64 loadSeconds = 0;
    for ([[maybe_unused]] auto iteration : state) {
        // Otherwise the allocator hands out again the pages that the last turn touched.
        malloc_trim(0);
        freadSeconds += secondsToFread(game);
        malloc_trim(0);
        const f64 seconds = secondsToLoad(game, from, async);
        loadSeconds += seconds;
        state.SetIterationTime(seconds);
    }
    state.counters["fread_ms"] = {freadSeconds * 1e3, benchmark::Counter::kAvgIterations};
    state.counters["speed_over_fread"] = freadSeconds / loadSeconds;
}

void inFewIterations(benchmark::internal::Benchmark* benchmark) {
    benchmark->UseManualTime()->Iterations(3)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(load1000Textures, loose, From::Loose, false)->Apply(inFewIterations);
BENCHMARK_CAPTURE(load1000Textures, pack, From::Pack, false)->Apply(inFewIterations);
BENCHMARK_CAPTURE(load1000Textures, looseOnTwoThreads, From::Loose, true)->Apply(inFewIterations);

/// Mounting, beside the manifest of the same entries, which is parsed.
void mountPack(benchmark::State& state) {
    const CookedGame game(static_cast<u32>(state.range(0)), 1);
    const auto manifest = game.dir.write("manifest.json", must(IO::formatManifest(game.entries)));
    for ([[maybe_unused]] auto iteration : state) {
        AssetManager assets(nullptr, "absent");
        if (!assets.mountPack(game.pack.c_str())) throw std::runtime_error(assets.lastError());
    }
    AssetManager assets(nullptr, "absent");
    const ScopeTimer timer;
    if (!assets.loadManifest(manifest.c_str())) throw std::runtime_error(assets.lastError());
    state.counters["loadManifest_ms"] = timer.elapsedSeconds() * 1e3;
}
BENCHMARK(mountPack)->Arg(1000)->Arg(100000)->Iterations(200)->Unit(benchmark::kMillisecond);

void loadHeldAsset(benchmark::State& state) {
    const CookedGame game(1000, 1);
    AssetManager assets(nullptr, game.loose.c_str());
    const auto manifest = game.dir.write("manifest.json", must(IO::formatManifest(game.entries)));
    if (!assets.loadManifest(manifest.c_str())) throw std::runtime_error(assets.lastError());
    const auto held = assets.loadSync<Texture>("texture500");
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(assets.loadAsync<Texture>("texture500").get());
    }
}
BENCHMARK(loadHeldAsset);

} // namespace

BENCHMARK_MAIN();
