#include "mesh/gltf/Scene.hpp"

#include "core/Failure.hpp"
#include "mesh/gltf/Primitive.hpp"

namespace Caffeine::Tools::Meshes::Gltf {
namespace {

Transform localTransform(const Node& node) {
    if (node.matrix) {
        const std::array<f64, 16>& m = *node.matrix;
        const Transform written{
            {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        // Some exporters write an identity matrix beside the real translation, rotation and scale.
        if (written != Transform{}) return written;
    }
    return Transform::compose({node.translation[0], node.translation[1], node.translation[2]},
                              node.rotation, {node.scale[0], node.scale[1], node.scale[2]});
}

Result<std::vector<u32>> rootNodes(const Document& document) {
    if (document.scene != kNone)
        CF_TRY(checkIndex(document.scene, document.scenes.size(), "scene"));
    if (!document.scenes.empty()) {
        return document.scenes[document.scene == kNone ? 0 : document.scene].nodes;
    }
    std::vector<bool> isChild(document.nodes.size());
    for (const Node& node : document.nodes) {
        for (const u32 child : node.children) {
            if (child < isChild.size()) isChild[child] = true;
        }
    }
    std::vector<u32> roots;
    for (u32 number = 0; number < isChild.size(); ++number) {
        if (!isChild[number]) roots.push_back(number);
    }
    return roots;
}

/// With a stack of its own, so that nodes may nest to any depth.
Result<FlatScene> walkNodes(const Document& document) {
    const auto roots = rootNodes(document);
    CF_TRY(roots);
    std::vector<u32> waiting;
    FlatScene scene;
    scene.places.resize(document.nodes.size());
    const auto enter = [&](const std::vector<u32>& children, const Transform& parent) -> Status {
        // Last first, so that they leave the stack in the file's order.
        for (usize left = children.size(); left > 0; --left) {
            const u32 child = children[left - 1];
            CF_TRY(checkIndex(child, document.nodes.size(), "node"));
            if (scene.places[child]) {
                return failure("node {} has two parents or is its own ancestor", child);
            }
            scene.places[child] = parent * localTransform(document.nodes[child]);
            waiting.push_back(child);
        }
        return {};
    };
    CF_TRY(enter(*roots, {}));
    while (!waiting.empty()) {
        const u32 number = waiting.back();
        const Transform transform = scene.places[number].value_or(Transform{});
        waiting.pop_back();
        const Node& node = document.nodes[number];
        if (node.mesh != kNone) {
            CF_TRY(checkIndex(node.mesh, document.meshes.size(), "mesh"));
            scene.nodes.push_back({node.mesh, transform,
                                   node.instances.empty() ? nullptr : &node.instances, node.skin});
        }
        CF_TRY(enter(node.children, transform));
    }
    for (u32 mesh = 0; document.nodes.empty() && mesh < document.meshes.size(); ++mesh) {
        scene.nodes.push_back({mesh, {}, nullptr});
    }
    return scene;
}

Result<u32> instanceCount(const Document& document, const MeshNode& node) {
    if (!node.instances) return 1;
    u32 count = kNone;
    for (const auto& [name, accessor] : *node.instances) {
        CF_TRY(checkIndex(accessor, document.accessors.size(), "accessor"));
        if (count != kNone && count != document.accessors[accessor].count) {
            return failure("the instance attributes of a node differ in length");
        }
        count = document.accessors[accessor].count;
    }
    return count;
}

} // namespace

Result<FlatScene> flattenScene(const Document& document) {
    auto walked = walkNodes(document);
    CF_TRY(walked);
    FlatScene scene = std::move(*walked);
    u64 parts = 0;
    for (MeshNode& node : scene.nodes) {
        const auto instances = instanceCount(document, node);
        CF_TRY(instances);
        node.instanceCount = *instances;
        const std::vector<Primitive>& primitives = document.meshes[node.mesh].primitives;
        parts += std::max<u64>(*instances, 1) * std::max<u64>(primitives.size(), 1);
        CF_TRY(checkLimit(parts, kMaxParts, "primitives"));
        for (const Primitive& primitive : primitives) {
            scene.triangles += *instances * claimedTriangles(document, primitive);
            CF_TRY(checkLimit(scene.triangles, kMaxTriangles, "triangles"));
        }
    }
    return scene;
}

Result<std::vector<Transform>> instancesOf(const MeshNode& node, Data& data) {
    if (!node.instances) return std::vector{node.transform};
    std::map<std::string_view, Elements> streams;
    for (const auto& [name, accessor] : *node.instances) {
        if (name.starts_with('_') && !streams.empty()) continue;
        const auto elements = data.accessor(accessor);
        CF_TRY(elements);
        streams[name] = *elements;
    }
    std::vector<Transform> transforms(streams.begin()->second.count);
    for (usize i = 0; i < transforms.size(); ++i) {
        const auto valueOr = [&](std::string_view name, Vec4 fallback) {
            const auto found = streams.find(name);
            return found == streams.end() ? fallback : found->second.vector(i);
        };
        const Vec4 turn = valueOr("ROTATION", {0.0f, 0.0f, 0.0f, 1.0f});
        transforms[i] = node.transform *
                        Transform::compose(widened(xyzOf(valueOr("TRANSLATION", {}))),
                                           {turn.x, turn.y, turn.z, turn.w},
                                           widened(xyzOf(valueOr("SCALE", {1.0f, 1.0f, 1.0f}))));
    }
    return transforms;
}

} // namespace Caffeine::Tools::Meshes::Gltf
