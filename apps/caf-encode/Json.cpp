#include "Json.hpp"

#include <nlohmann/json.hpp>

namespace Caffeine::Cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json listOf(const std::vector<Tools::Diagnostic>& diagnostics) {
    Json list = Json::array();
    for (const Tools::Diagnostic& diagnostic : diagnostics) {
        const bool isNote = diagnostic.severity == Tools::Diagnostic::Severity::Note;
        list.push_back(
            {{"severity", isNote ? "note" : "warning"}, {"message", diagnostic.message}});
    }
    return list;
}

} // namespace

std::string toJson(const std::vector<Tools::Fact>& facts) {
    Json root = Json::object();
    for (const Tools::Fact& fact : facts) {
        Json* place = &root;
        for (usize start = 0; start < fact.name.size();) {
            const usize end = std::min(fact.name.find('.', start), fact.name.size());
            place = &(*place)[fact.name.substr(start, end - start)];
            start = end + 1;
        }
        std::visit([&](const auto& value) { *place = value; }, fact.value);
    }
    return dump(root);
}

std::string toJson(const std::vector<Tools::AssetExplanation>& explanations) {
    Json assets = Json::array();
    for (const Tools::AssetExplanation& asset : explanations) {
        Json options = Json::object();
        for (const auto& option : asset.options) {
            options[option.key] = {{"value", option.value}, {"origin", option.origin}};
        }
        Json dependencies = Json::array();
        for (const auto& dependency : asset.dependencies) {
            dependencies.push_back({{"path", dependency.path}, {"found", dependency.wasFound}});
        }
        assets.push_back({{"source", asset.source},
                          {"id", asset.id},
                          {"output", asset.output},
                          {"stale", asset.isStale},
                          {"reason", asset.reason},
                          {"options", options},
                          {"dependencies", dependencies},
                          {"diagnostics", listOf(asset.diagnostics)}});
    }
    return dump({{"assets", assets}});
}

std::string toJson(const Tools::AssetPipeline::BatchReport& report,
                   const std::vector<Tools::AssetResult>& assets) {
    Json list = Json::array();
    for (const Tools::AssetResult& asset : assets) {
        list.push_back({{"source", asset.source},
                        {"id", asset.id},
                        {"output", asset.output},
                        {"type", toString(asset.type)},
                        {"status", toString(asset.status)},
                        {"reason", asset.reason},
                        {"error", asset.error},
                        {"diagnostics", listOf(asset.diagnostics)},
                        {"inputBytes", asset.inputBytes},
                        {"outputBytes", asset.outputBytes},
                        {"seconds", asset.seconds}});
    }
    return dump({{"converted", report.converted},
                 {"skipped", report.skipped},
                 {"cached", report.cached},
                 {"removed", report.removed},
                 {"errors", report.errors},
                 {"cancelled", report.cancelled},
                 {"seconds", report.totalTimeSeconds},
                 {"inputBytes", report.totalInputBytes},
                 {"outputBytes", report.totalOutputBytes},
                 {"errorMessages", report.errorMessages},
                 {"warnings", report.warnings},
                 {"assets", std::move(list)}});
}

} // namespace Caffeine::Cli
