#include "mesh/gltf/Skin.hpp"

namespace Caffeine::Tools::Meshes::Gltf {
namespace {

/// Exporters round inverse bind matrices to about four digits.
constexpr f64 kBindPoseTolerance = 1e-3;

f64 lengthOf(Wide3 v) {
    return std::sqrt(dot(v, v));
}

/// `reach` is the size of the skeleton.
bool isSamePlace(const Transform& a, const Transform& b, f64 reach) {
    const auto isNear = [](Wide3 u, Wide3 v, f64 size) {
        return lengthOf(u - v) <= size * kBindPoseTolerance;
    };
    return isNear(a.x, b.x, lengthOf(a.x)) && isNear(a.y, b.y, lengthOf(a.y)) &&
           isNear(a.z, b.z, lengthOf(a.z)) && isNear(a.origin, b.origin, reach);
}

} // namespace

std::optional<Transform> bindPoseOf(const Skin& skin, const FlatScene& scene, Data& data) {
    const auto columns = data.matrixColumns(skin.inverseBindMatrices);
    if (!columns || skin.joints.empty() || columns->count / 4 < skin.joints.size()) return {};
    std::vector<Transform> places;
    f64 reach = 0.0;
    for (const u32 joint : skin.joints) {
        if (joint >= scene.places.size() || !scene.places[joint]) return {};
        const auto column = [&](usize number) {
            return widened(xyzOf(columns->vector(places.size() * 4 + number)));
        };
        const Transform& place = *scene.places[joint];
        places.push_back(place * Transform{column(0), column(1), column(2), column(3)});
        reach = std::max(reach, lengthOf(place.origin - places[0].origin));
    }
    const auto agrees = [&](const Transform& place) {
        return isSamePlace(places[0], place, reach);
    };
    if (!std::all_of(places.begin(), places.end(), agrees)) return {};
    return places[0];
}

} // namespace Caffeine::Tools::Meshes::Gltf
