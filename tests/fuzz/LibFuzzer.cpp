// The entry points of caf-fuzz. CAF_FUZZ_TARGET names the target; without it, the names are listed.
// With CAF_FUZZ_SEEDS, the target's seeds are first written to that folder.

#include <caffeine/io/File.hpp>

#include "fuzz/Targets.hpp"
#include "support/Expect.hpp"

#include <cstdio>
#include <cstdlib>

namespace Caffeine::Testing::Fuzz {
namespace {

Status (*chosenRun)(Bytes) = nullptr;

void writeSeeds(const Target& target, const std::filesystem::path& folder) {
    usize number = 0;
    for (const std::string& seed : target.seeds()) {
        must(IO::writeFile(folder / ("seed-" + std::to_string(number++)), {asBytes(seed)}));
    }
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    const char* name = std::getenv("CAF_FUZZ_TARGET");
    const auto target = findTarget(name ? name : "");
    if (!target) {
        if (name) std::fprintf(stderr, "caf-fuzz: \"%s\" is not one of the targets:\n", name);
        for (const Target& known : allTargets()) {
            std::puts(known.name.c_str());
        }
        std::exit(name ? 2 : 0);
    }
    if (const char* folder = std::getenv("CAF_FUZZ_SEEDS")) writeSeeds(*target, folder);
    chosenRun = target->run;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const u8* data, usize size) {
    const Status outcome = chosenRun({data, size});
    require(outcome || !outcome.error().message.empty(), "a refusal gives its cause");
    return 0;
}

} // namespace Caffeine::Testing::Fuzz
