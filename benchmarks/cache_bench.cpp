// A fresh checkout's batch from a warm cache, against cooking it, at BC7 `balanced`.
// CAFFEINE_BENCH_RAW names the raw folder. The goal is for supertux-data's; a folder named shader
// in it is left out, as that game's shaders are not for Vulkan.

#include "SideBySide.hpp"
#include "cache/Nginx.hpp"
#include "support/Locations.hpp"

namespace Caffeine::Testing {
namespace {

namespace fs = std::filesystem;

constexpr f64 kGoal = 1.0 / 5;

void compareWithCooking(benchmark::State& state, const std::string& cache) {
    const char* game = std::getenv("CAFFEINE_BENCH_RAW");
    if (!game) return state.SkipWithError("set CAFFEINE_BENCH_RAW to a game's raw folder");
    const TempDir dir;
    fs::create_directory(dir / "raw");
    for (const fs::path& child : fs::directory_iterator(fs::absolute(game))) {
        if (child.filename() != "shader") fs::create_symlink(child, dir / "raw" / child.filename());
    }

    int runs = 0;
    const auto batch = [&](const std::string& location, std::string_view expected) {
        const fs::path out = dir / std::to_string(runs++);
        const ProcessResult result =
            runProcess({"env", "no_proxy=*", binDir() / "caf-encode", "batch", dir / "raw", out,
                        "--manifest", out / "manifest.json", "--texture-format=BC7",
                        "--quality=balanced", "--cache", location});
        if (result.status != 0 || !result.out.starts_with(expected)) {
            throw std::runtime_error(result.out + result.err);
        }
    };
    batch(cache, "");
    Benchmarks::compareSideBySide(
        state, kGoal, 1, [&] { batch(cache, "0 converted"); }, [&] { batch("off", ""); });
}

void warmFolder(benchmark::State& state) {
    const TempDir cache;
    compareWithCooking(state, cache.path());
}

void warmNginx(benchmark::State& state) {
    Nginx server;
    server.start();
    compareWithCooking(state, server.url());
}

BENCHMARK(warmFolder)->Iterations(3)->Unit(benchmark::kMillisecond);
BENCHMARK(warmNginx)->Iterations(3)->Unit(benchmark::kMillisecond);

} // namespace
} // namespace Caffeine::Testing

BENCHMARK_MAIN();
