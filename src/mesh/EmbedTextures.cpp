#include "mesh/EmbedTextures.hpp"

#include <caffeine/debug/Profiler.hpp>
#include <caffeine/threading/JobSystem.hpp>

#include "core/Failure.hpp"

#include <atomic>
#include <map>

namespace Caffeine::Tools::Meshes {
namespace {

/// JPEG leaves this much colour in a grey image.
constexpr int kGreyTolerance = 8;

/// One texture to cook, with what all its users agree on.
struct TexturePlan {
    SlotImages images;
    TextureEncodeOptions options;
    /// Whether a material reads the alpha channel.
    bool keepsAlpha = false;
    std::vector<Assets::TextureBinding*> users;

    std::optional<IO::CafContents> cooked;
    Status status;
    std::vector<Diagnostic> diagnostics;
};

TextureUsage usageOf(MaterialSlot slot) {
    if (slot == MaterialSlot::Normal) return TextureUsage::Normal;
    const bool isColor = slot == MaterialSlot::BaseColor || slot == MaterialSlot::Emissive;
    return isColor ? TextureUsage::Color : TextureUsage::Data;
}

/// Points every slot at the first of the images that have the same bytes.
void mergeEqualImages(Model& model) {
    std::map<std::string_view, u32> firstWith;
    std::vector<u32> merged;
    for (u32 number = 0; number < model.images.size(); ++number) {
        merged.push_back(
            firstWith.emplace(asText(model.images[number].file), number).first->second);
    }
    for (SourceMaterial& material : model.materials) {
        for (SlotImages& slot : material.slots) {
            if (slot.image != kNone) slot.image = merged[slot.image];
            for (u32& image : slot.channels) {
                if (image != kNone) image = merged[image];
            }
        }
    }
}

void addUser(TexturePlan& plan, Assets::Material& material, MaterialSlot slot) {
    Assets::TextureBinding& binding = material.binding(slot);
    plan.users.push_back(&binding);
    if (binding.wrapU != Assets::TextureWrap::Repeat ||
        binding.wrapV != Assets::TextureWrap::Repeat) {
        plan.options.edge = TextureEdge::Clamp;
    }
    if (slot != MaterialSlot::BaseColor || material.alphaMode == Assets::AlphaMode::Opaque) return;
    plan.keepsAlpha = true;
    if (material.alphaMode == Assets::AlphaMode::Mask && material.baseColor.w > 0.0f) {
        plan.options.alphaCoverage =
            std::clamp(material.alphaCutoff / material.baseColor.w, 0.0f, 1.0f);
    }
}

std::vector<TexturePlan> planTextures(Model& model, TextureEncodeOptions options) {
    options.flipVertically = options.premultiplyAlpha = options.compress = false;
    options.edge = TextureEdge::Wrap;
    options.alphaCoverage = 0.0f;
    std::vector<TexturePlan> plans;
    std::map<std::pair<SlotImages, TextureUsage>, usize> planned;
    for (SourceMaterial& material : model.materials) {
        for (usize number = 0; number < material.slots.size(); ++number) {
            const SlotImages& images = material.slots[number];
            if (!images.isUsed()) continue;
            const auto slot = static_cast<MaterialSlot>(number);
            options.usage = usageOf(slot);
            const auto [known, isNew] = planned.try_emplace({images, options.usage}, plans.size());
            if (isNew) plans.push_back({images, options});
            addUser(plans[known->second], material.values, slot);
        }
    }
    return plans;
}

template <typename Predicate>
bool everyTexel(const Image& image, const Predicate& holds) {
    for (usize at = 0; at < image.pixels.size(); at += 4) {
        if (!holds(image.pixels.data() + at)) return false;
    }
    return true;
}

bool isGrey(const Image& image) {
    return everyTexel(image, [](const u8* texel) {
        const auto [least, most] = std::minmax({texel[0], texel[1], texel[2]});
        return most - least <= kGreyTolerance;
    });
}

/// Fills a channel from the nearest texels of a map: from the same channel, which serves for grey
/// and for packed maps alike, or from the grey of an opacity map that has no alpha.
void fillChannel(Image& image, usize channel, const Image& map) {
    const bool isOpaque = everyTexel(map, [](const u8* texel) { return texel[3] == 255; });
    const usize from = channel == 3 && isOpaque ? 0 : channel;
    for (usize y = 0; y < image.height; ++y) {
        const u8* source = map.row((2 * y + 1) * map.height / (2 * usize{image.height}));
        for (usize x = 0; x < image.width; ++x) {
            const usize column = (2 * x + 1) * map.width / (2 * usize{image.width});
            image.row(y)[x * 4 + channel] = source[column * 4 + from];
        }
    }
}

Result<Image> composeImage(const Model& model, const SlotImages& images, CookContext& context) {
    const auto decode = [&](u32 number) -> Result<Image> {
        auto image = decodeImage(model.images[number].file, context);
        if (!image) return image.error().about("texture " + model.images[number].name);
        return image;
    };
    Result<Image> image = images.image == kNone ? Image{} : decode(images.image);
    CF_TRY(image);
    for (usize channel = 0; channel < 4; ++channel) {
        const u32 number = images.channels[channel];
        if (number == kNone || number == images.image) continue;
        const auto map = decode(number);
        CF_TRY(map);
        if (image->pixels.empty()) {
            *image = Image::allocate(map->size());
            std::fill(image->pixels.begin(), image->pixels.end(), u8{255});
        }
        fillChannel(*image, channel, *map);
    }
    return image;
}

const std::string& nameOfTexture(const Model& model, const SlotImages& images) {
    const u32 first = *std::min_element(images.channels.begin(), images.channels.end());
    return model.images[images.image != kNone ? images.image : first].name;
}

Status cookPlan(const Model& model, TexturePlan& plan, CookContext& context) {
    auto image = composeImage(model, plan.images, context);
    CF_TRY(image);
    if (plan.images.mayBeHeightMap && isGrey(*image)) {
        context.warn("it is a height map, and is left out; bake it to a normal map");
        return {};
    }
    // Alpha that no material reads must not weight the mips, or punch holes in BC1.
    for (usize at = 3; !plan.keepsAlpha && at < image->pixels.size(); at += 4) {
        image->pixels[at] = 255;
    }
    auto cooked = cookTexture(std::move(*image), plan.options, context);
    if (!cooked) return cooked.error().about("texture " + nameOfTexture(model, plan.images));
    plan.cooked = std::move(*cooked);
    return {};
}

} // namespace

Result<std::vector<IO::CafContents>>
embedTextures(Model& model, const TextureEncodeOptions& options, CookContext& context) {
    const Debug::ProfileScope scope("mesh.textures");
    mergeEqualImages(model);
    std::vector<TexturePlan> plans = planTextures(model, options);
    std::atomic<u64> cookedBytes = 0;
    Threading::parallelFor(context.jobs, plans.size(), 1, [&](usize number, usize) {
        if (cookedBytes > UINT32_MAX) return;
        CookContext own;
        own.jobs = context.jobs;
        plans[number].status = cookPlan(model, plans[number], own);
        plans[number].diagnostics = std::move(own.diagnostics);
        if (const auto& cooked = plans[number].cooked) cookedBytes += cooked->payload.size();
    });
    if (cookedBytes > UINT32_MAX) {
        return failure("its textures take 4 GiB or more; use a BC format or a maximum size");
    }

    std::vector<IO::CafContents> textures;
    for (TexturePlan& plan : plans) {
        CF_TRY(plan.status);
        for (const auto& [severity, message] : plan.diagnostics) {
            context.diagnostics.push_back(
                {severity,
                 fmt::format("texture {}: {}", nameOfTexture(model, plan.images), message)});
        }
        if (!plan.cooked) continue;
        for (Assets::TextureBinding* user : plan.users) {
            user->texture = static_cast<u32>(textures.size());
        }
        textures.push_back(std::move(*plan.cooked));
    }
    return textures;
}

} // namespace Caffeine::Tools::Meshes
