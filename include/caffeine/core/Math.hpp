#pragma once

#include <caffeine/core/Types.hpp>

#include <cmath>

namespace Caffeine {

struct Vec2 {
    f32 x = 0.0f;
    f32 y = 0.0f;

    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
    friend constexpr Vec2 operator*(Vec2 a, f32 s) { return {a.x * s, a.y * s}; }
    friend constexpr Vec2 operator*(f32 s, Vec2 a) { return a * s; }
    friend constexpr Vec2 operator/(Vec2 a, f32 s) { return {a.x / s, a.y / s}; }
    friend constexpr bool operator==(Vec2, Vec2) = default;
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

struct Vec3 {
    f32 x = 0.0f;
    f32 y = 0.0f;
    f32 z = 0.0f;

    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vec3 operator*(Vec3 a, f32 s) { return {a.x * s, a.y * s, a.z * s}; }
    friend constexpr Vec3 operator*(f32 s, Vec3 a) { return a * s; }
    friend constexpr Vec3 operator/(Vec3 a, f32 s) { return {a.x / s, a.y / s, a.z / s}; }
    friend constexpr bool operator==(Vec3, Vec3) = default;
    constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
    constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};

struct Vec4 {
    f32 x = 0.0f;
    f32 y = 0.0f;
    f32 z = 0.0f;
    f32 w = 0.0f;

    friend constexpr bool operator==(Vec4, Vec4) = default;
};

constexpr f32 dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

constexpr f32 dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline f32 length(Vec2 v) {
    return std::sqrt(dot(v, v));
}

inline f32 length(Vec3 v) {
    return std::sqrt(dot(v, v));
}

/// The unit vector along `v`, or zero where `v` has no direction.
inline Vec2 normalized(Vec2 v) {
    const f32 size = length(v);
    return size > 0.0f ? v / size : Vec2{};
}

/// The unit vector along `v`, or zero where `v` has no direction.
inline Vec3 normalized(Vec3 v) {
    const f32 size = length(v);
    return size > 0.0f ? v / size : Vec3{};
}

/// An axis-aligned rectangle; `position` is its corner with the smallest coordinates.
struct Rect2D {
    Vec2 position;
    Vec2 size;

    constexpr bool overlaps(const Rect2D& other) const {
        return position.x < other.position.x + other.size.x &&
               other.position.x < position.x + size.x &&
               position.y < other.position.y + other.size.y &&
               other.position.y < position.y + size.y;
    }
    friend constexpr bool operator==(const Rect2D&, const Rect2D&) = default;
};

} // namespace Caffeine
