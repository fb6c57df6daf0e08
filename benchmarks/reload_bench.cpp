#include <caffeine/assets/AssetManager.hpp>
#include <caffeine/core/ScopeTimer.hpp>
#include <caffeine/pipeline/AssetWatcher.hpp>
#include <caffeine/texture/Image.hpp>

#include "support/CookedAssets.hpp"
#include "support/Eventually.hpp"
#include "support/TempDir.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

#ifdef CF_DEBUG

namespace {

using namespace Caffeine;
using namespace Caffeine::Assets;
using namespace Caffeine::Testing;

constexpr u32 kProjectAssets = 10000;

/// Waves under grain, which compress about as well as a photograph. Each seed gives other texels.
Buffer paintedPng(u32 side, u32 seed) {
    std::minstd_rand random(seed + 1);
    auto image = Tools::Image::allocate({side, side});
    for (usize i = 0; i < image.pixels.size(); ++i) {
        const usize texel = i / 4;
        const usize row = texel / side;
        const auto phase = static_cast<f32>(texel % side * (i % 4 + 1) + row * 2 + seed * 37);
        const f32 wave = 120.0f + 100.0f * std::sin(phase * 0.01f);
        image.pixels[i] =
            i % 4 == 3 ? 255 : static_cast<u8>(static_cast<u32>(wave) + random() % 12);
    }
    return must(Tools::encodePng(image));
}

void await(const std::function<bool()>& condition) {
    if (!eventually(condition)) throw std::runtime_error("timed out");
}

/// From the start of the artist's save to the new pixels in get(), with every asset of the project
/// loaded and a game that ticks each millisecond.
void saveToScreen(benchmark::State& state, const char* format) {
    const TempDir dir;
    const Buffer icon = paintedPng(4, 0);
    for (u32 i = 1; i < kProjectAssets; ++i) {
        dir.write(fmt::format("raw/folder{}/icon{}.png", i / 100, i), icon);
    }
    dir.write("raw/art/hero.png", paintedPng(1024, 0));
    Tools::AssetPipeline::BatchOptions options{dir / "raw", dir / "out", dir / "out/manifest.json"};
    options.threadCount = 0;
    options.options = {{"texture.format", format}};
    const auto watcher = must(Tools::AssetWatcher::start(options));
    await([&] { return watcher.passCount() > 0; });

    AssetManager assets(nullptr, options.outputDir.c_str());
    if (!assets.loadManifest(options.manifestPath.c_str())) {
        throw std::runtime_error(assets.lastError());
    }
    std::vector<AssetHandle<Texture>> everything;
    for (const IO::ManifestEntry& entry : assets.manifestEntries()) {
        everything.push_back(assets.loadSync<Texture>(entry.id.c_str()));
    }
    if (assets.cacheStats().textureCount != kProjectAssets) throw std::runtime_error("not cooked");
    const auto hero = assets.loadSync<Texture>("hero");
    const auto firstTexels = [&] { return IO::crc32({hero.get()->pixels, 4096}); };

    std::vector<f64> milliseconds;
    for ([[maybe_unused]] auto iteration : state) {
        const Buffer png = paintedPng(1024, static_cast<u32>(milliseconds.size() + 1));
        const u32 texelsBefore = firstTexels();
        const u32 manifestBefore = assets.manifestVersion();
        const ScopeTimer timer;
        dir.write("raw/art/hero.png", png);
        await([&] {
            assets.tick();
            return firstTexels() != texelsBefore;
        });
        state.SetIterationTime(timer.elapsedSeconds());
        milliseconds.push_back(timer.elapsedSeconds() * 1e3);
        await([&] { return assets.manifestVersion() != manifestBefore && !watcher.isCooking(); });
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    state.counters["median_ms"] = milliseconds[milliseconds.size() / 2];
    state.counters["worst_ms"] = milliseconds.back();
}

void forSeveralSaves(benchmark::internal::Benchmark* benchmark) {
    benchmark->UseManualTime()->Iterations(15)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(saveToScreen, RGBA8, "RGBA8")->Apply(forSeveralSaves);
BENCHMARK_CAPTURE(saveToScreen, BC7, "BC7")->Apply(forSeveralSaves);

/// The argument is how many assets are loaded.
void tickWithNothingChanged(benchmark::State& state) {
    const TempDir dir;
    AssetManager assets(nullptr, dir.path().c_str());
    std::vector<std::string> paths;
    for (i64 i = 0; i < state.range(0); ++i) {
        dir.write(paths.emplace_back(fmt::format("{}/{}.caf", i / 100, i)), flatTextureFile(1));
    }
    std::vector<AssetHandle<Texture>> held;
    for (const std::string& path : paths) {
        if (!held.emplace_back(assets.loadSync<Texture>(path.c_str()))) {
            throw std::runtime_error(held.back().error());
        }
    }
    u64 frame = 0;
    for ([[maybe_unused]] auto iteration : state) {
        assets.tick(++frame);
    }
}
BENCHMARK(tickWithNothingChanged)->Arg(10)->Arg(kProjectAssets)->Iterations(100'000'000);

} // namespace

#endif

BENCHMARK_MAIN();
