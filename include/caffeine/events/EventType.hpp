#pragma once

#include <caffeine/core/Types.hpp>

#include <typeinfo>

namespace Caffeine::Events {

/// The id of a type, which is the next unused one the first time that the type is seen.
/// Any thread may call it.
u32 registerEventType(const std::type_info& type);

/// A small number, counted from 0, that stands for T in this run of the program.
template <typename T>
u32 eventTypeId() {
    static const u32 id = registerEventType(typeid(T));
    return id;
}

} // namespace Caffeine::Events
