#include "Commands.hpp"
#include "Console.hpp"
#include "Json.hpp"

#include <fmt/core.h>

namespace Caffeine::Cli {
namespace {

std::string verdictOn(const Tools::AssetExplanation& asset) {
    if (asset.output.empty()) return "excluded " + asset.reason;
    if (asset.id.empty()) return fmt::format("{} is to be removed: {}", asset.output, asset.reason);
    return (asset.isStale ? "stale: " : "fresh: ") + asset.reason;
}

void printDetails(const Tools::AssetExplanation& asset) {
    printLine(fmt::format("  id: {}\n  output: {}\n  options:", asset.id, asset.output));
    for (const auto& option : asset.options) {
        printLine(fmt::format("    {:<40} ({})", option.key + " = " + option.value, option.origin));
    }
    if (!asset.dependencies.empty()) printLine("  dependencies:");
    for (const auto& dependency : asset.dependencies) {
        printLine("    " + dependency.path + (dependency.wasFound ? "" : " (not found)"));
    }
    if (!asset.diagnostics.empty()) printLine("  the last cook said:");
    for (const Tools::Diagnostic& diagnostic : asset.diagnostics) {
        printLine("    " + diagnostic.message);
    }
}

} // namespace

ExitStatus explain(const Tools::CookerSet& cookers, const Arguments& arguments) {
    const auto assets = Tools::AssetPipeline(cookers).explain(arguments.batch, arguments.asset);
    if (!assets) return failWith(assets.error());
    if (arguments.json) {
        printLine(toJson(*assets));
        return kSuccess;
    }
    for (const Tools::AssetExplanation& asset : *assets) {
        printLine(asset.source + ": " + verdictOn(asset));
        if (!arguments.asset.empty() && !asset.id.empty()) printDetails(asset);
    }
    return kSuccess;
}

} // namespace Caffeine::Cli
