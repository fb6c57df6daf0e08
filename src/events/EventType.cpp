#include <caffeine/events/EventType.hpp>

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace Caffeine::Events {
namespace {

/// Whether a mangled name may belong to several types: it is declared inside a function, or it
/// involves an anonymous namespace or one of clang's numbered unnamed types. type_info's own
/// comparison cannot be used, as under clang it finds such namesakes equal.
bool mayHaveNamesakes(std::string_view name) {
    return name.starts_with('Z') || name.starts_with("NZ") ||
           name.find("_GLOBAL__N") != std::string_view::npos ||
           name.find("$_") != std::string_view::npos;
}

struct TypeRegistry {
    std::mutex mutex;
    std::deque<std::string> names; // copied, as a library may be unloaded
    std::map<std::pair<std::string_view, const void*>, u32> ids;
};

} // namespace

u32 registerEventType(const std::type_info& type) {
    // Never destroyed, so that destructors of static objects can publish.
    static TypeRegistry& registry = *new TypeRegistry;

    // Each shared library may have its own type_info for one type, so the name is the identity.
    const std::string_view name = type.name();
    const void* owner = mayHaveNamesakes(name) ? &type : nullptr;
    const std::lock_guard lock(registry.mutex);
    if (const auto known = registry.ids.find({name, owner}); known != registry.ids.end()) {
        return known->second;
    }
    const auto id = static_cast<u32>(registry.ids.size());
    registry.ids[{registry.names.emplace_back(name), owner}] = id;
    return id;
}

} // namespace Caffeine::Events
