#include <caffeine/debug/Profiler.hpp>

#include "core/Failure.hpp"

#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace Caffeine::Debug {
namespace {

/// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string jsonString(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void appendTraceEvent(std::string& json, u32 threadId, const ProfileSnapshot::Event& event) {
    // Both ends are rounded, and not the duration, so that a scope stays inside its parent.
    const f64 startNs = std::round(event.startMs * 1e6);
    const f64 endNs = std::round((event.startMs + event.durationMs) * 1e6);
    const auto out = std::back_inserter(json);
    fmt::format_to(out, ",\n{{\"name\":{},\"pid\":1,\"tid\":{},\"ts\":{:.3f},",
                   jsonString(event.name), threadId, startNs / 1e3);
    if (event.isMark) {
        json += R"("ph":"i","s":"t")";
    } else {
        fmt::format_to(out, R"("ph":"X","dur":{:.3f})", (endNs - startNs) / 1e3);
    }
    if (!event.detail.empty()) {
        fmt::format_to(out, R"(,"args":{{"detail":{}}})", jsonString(event.detail));
    }
    json += '}';
}

} // namespace

std::string Profiler::chromeTrace() const {
    const ProfileSnapshot profile = snapshot();
    std::string json = fmt::format(
        R"({{"displayTimeUnit":"ms","otherData":{{"overflowEvents":{},"overflowNames":{},)"
        R"("unbalancedScopes":{}}},"traceEvents":[)"
        "\n"
        R"({{"name":"process_name","ph":"M","pid":1,"tid":0,"args":{{"name":"Caffeine"}}}})",
        profile.overflow.events, profile.overflow.names, profile.overflow.unbalanced);
    for (const ProfileSnapshot::Thread& thread : profile.threads) {
        fmt::format_to(std::back_inserter(json),
                       ",\n"
                       R"({{"name":"thread_name","ph":"M","pid":1,"tid":{},"args":{{"name":{}}}}})",
                       thread.id, jsonString(thread.name));
        for (const ProfileSnapshot::Event& event : thread.events) {
            appendTraceEvent(json, thread.id, event);
        }
    }
    return json += "\n]}\n";
}

Status Profiler::writeChromeTrace(const std::string& path) const {
    const std::string json = chromeTrace();
    if (std::FILE* file = std::fopen(path.c_str(), "wb")) {
        const bool isWhole = std::fwrite(json.data(), 1, json.size(), file) == json.size();
        if (std::fclose(file) == 0 && isWhole) return {};
    }
    return failure("{}: cannot write the trace: {}", path, std::generic_category().message(errno));
}

} // namespace Caffeine::Debug
