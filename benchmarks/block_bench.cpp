// Quality and speed of the block encoders on one thread, beside stb_dxt and libsquish.
//
// `psnr` is the mean over the images of each one's PSNR, with equal weight on every channel that
// the format stores (alpha only where the images have any). `Y` is the speed as a multiple of
// stb_dxt's high-quality BC1 on the Kodak photographs, which is timed again for each benchmark.

#include <caffeine/io/File.hpp>
#include <caffeine/texture/BlockCodec.hpp>
#include <caffeine/texture/Image.hpp>

#include "support/Expect.hpp"
#include "support/Locations.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <hwy/targets.h>
#include <squish.h>

#include <cstring>
#include <ctime>
#include <random>

#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

namespace {

using namespace Caffeine;
using Assets::TextureFormat;
using Testing::must;
using Tools::Image;
using enum TextureFormat;

struct ImageSet {
    const char* name;
    std::vector<Image> images;
    bool hasAlpha;
    std::vector<TextureFormat> formats;
};

using Encoder = std::function<void(const Image&, std::span<u8> blocks)>;

/// The images in a folder of the corpus whose names contain one of `parts`.
std::vector<Image> loadImages(const char* folder, std::initializer_list<const char*> parts) {
    std::vector<Image> images;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(Testing::corpusDir() / folder)) {
        const std::string name = entry.path().filename().string();
        if (std::any_of(parts.begin(), parts.end(),
                        [&](auto part) { return name.find(part) != name.npos; })) {
            images.push_back(must(Tools::decodeImage(must(IO::readFile(entry.path())))));
        }
    }
    return images;
}

/// stb_dxt takes one block at a time, with only the channels that it encodes.
template <usize Channels, typename EncodeBlock>
Encoder blockByBlock(TextureFormat format, EncodeBlock encodeBlock) {
    return [=](const Image& image, std::span<u8> blocks) {
        const usize stride = Assets::blockBytes(format);
        u8* block = blocks.data();
        for (usize top = 0; top < image.height; top += 4) {
            for (usize left = 0; left < image.width; left += 4, block += stride) {
                std::array<u8, 16 * Channels> texels;
                for (usize y = 0; y < 4; ++y) {
                    const u8* row = image.row(top + y) + left * 4;
                    if constexpr (Channels == 4) {
                        std::memcpy(&texels[y * 16], row, 16);
                    } else {
                        for (usize x = 0; x < 4; ++x) {
                            std::memcpy(&texels[(y * 4 + x) * Channels], row + x * 4, Channels);
                        }
                    }
                }
                encodeBlock(block, texels.data());
            }
        }
    };
}

Encoder stbEncoder(TextureFormat format) {
    if (format == BC4) return blockByBlock<1>(format, stb_compress_bc4_block);
    if (format == BC5) return blockByBlock<2>(format, stb_compress_bc5_block);
    return blockByBlock<4>(format, [format](u8* block, const u8* texels) {
        stb_compress_dxt_block(block, texels, format == BC3, STB_DXT_HIGHQUAL);
    });
}

void encodeWithSquish(const Image& image, std::span<u8> blocks) {
    static const Encoder encoder = blockByBlock<4>(BC1, [](u8* block, const u8* texels) {
        squish::Compress(texels, block, squish::kDxt1 | squish::kColourClusterFit);
    });
    encoder(image, blocks);
}

/// Encodes every image of a set, again and again, into the same memory.
class Run {
public:
    Run(const ImageSet& set, TextureFormat format, Encoder encoder)
        : m_set(set), m_format(format), m_encoder(std::move(encoder)) {
        for (const Image& image : set.images) {
            m_blocks.emplace_back(Assets::imageBytes(format, image.width, image.height));
            m_texels += static_cast<f64>(image.size().texelCount());
        }
    }

    void encode() {
        const std::clock_t start = std::clock();
        for (usize at = 0; at < m_blocks.size(); ++at)
            m_encoder(m_set.images[at], m_blocks[at]);
        const f64 seconds = static_cast<f64>(std::clock() - start) / CLOCKS_PER_SEC;
        m_texelsPerSecond = std::max(m_texelsPerSecond, m_texels / seconds);
    }

    /// Of the fastest encode().
    f64 texelsPerSecond() const { return m_texelsPerSecond; }

    f64 meanPsnr() const {
        const u32 colorChannels = m_set.hasAlpha ? 4 : 3;
        const u32 channels = m_format == BC4 ? 1 : m_format == BC5 ? 2 : colorChannels;
        f64 sum = 0;
        for (usize at = 0; at < m_blocks.size(); ++at) {
            const Image& image = m_set.images[at];
            Image decoded = Image::allocate(image.size());
            Tools::decodeBlocks(m_format, m_blocks[at], image.width, image.height,
                                {decoded.pixels.data(), decoded.pixels.size()});
            sum += Tools::psnr(decoded, image, channels);
        }
        return sum / static_cast<f64>(m_blocks.size());
    }

private:
    const ImageSet& m_set;
    TextureFormat m_format;
    Encoder m_encoder;
    std::vector<std::vector<u8>> m_blocks;
    f64 m_texels = 0;
    f64 m_texelsPerSecond = 0;
};

const std::vector<ImageSet>& imageSets() {
    static const std::vector<ImageSet> sets = [] {
        std::vector<ImageSet> all;
        all.push_back({"kodak", loadImages("kodak", {".png"}), false, {BC7, BC1, BC4}});
        all.push_back({"sprites",
                       loadImages("game", {"icon", "coin.png", "particle.png", "shadow"}),
                       true,
                       {BC7, BC3}});
        all.push_back(
            {"normals", loadImages("meshes/gltf/dutch_ship", {"_nor_"}), false, {BC7, BC5}});
        return all;
    }();
    return sets;
}

/// `target` is a Highway target, or 0 for an encoder that is not ours.
void addBenchmark(const ImageSet& set, TextureFormat format, const std::string& name, i64 target,
                  const Encoder& encoder) {
    const auto measure = [&set, format, target, encoder](benchmark::State& state) {
        hwy::SetSupportedTargetsForTest(target);
        Run yardstick(imageSets().front(), BC1, stbEncoder(BC1));
        Run run(set, format, encoder);
        yardstick.encode();
        for ([[maybe_unused]] auto iteration : state)
            run.encode();
        yardstick.encode();
        state.counters["psnr"] = run.meanPsnr();
        state.counters["Y"] = run.texelsPerSecond() / yardstick.texelsPerSecond();
        state.counters["Mpixel/s"] = run.texelsPerSecond() / 1e6;
    };
    const std::string fullName = fmt::format("{}/{}/{}", set.name, toString(format), name);
    benchmark::RegisterBenchmark(fullName.c_str(), measure)
        ->Iterations(3)
        ->Unit(benchmark::kMillisecond);
}

void addBenchmarks(const ImageSet& set, TextureFormat format) {
    constexpr std::array kQualityNames{"fast", "balanced", "best"};
    for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
        if (target == HWY_SCALAR || target == HWY_EMU128) continue;
        for (usize quality = 0; quality < kQualityNames.size(); ++quality) {
            const auto name = fmt::format("{}/{}", kQualityNames[quality], hwy::TargetName(target));
            addBenchmark(set, format, name, target, [=](const Image& image, std::span<u8> blocks) {
                Tools::encodeBlocks(format, static_cast<Tools::TextureQuality>(quality),
                                    image.pixels, image.width, image.height, blocks);
            });
        }
    }
    if (format != BC7) addBenchmark(set, format, "stb_dxt", 0, stbEncoder(format));
    if (format == BC1) addBenchmark(set, format, "libsquish", 0, encodeWithSquish);
}

/// The last mips of a texture cost one call each.
void encodeOneBlock(benchmark::State& state, TextureFormat format) {
    hwy::SetSupportedTargetsForTest(0);
    std::array<u8, 64> texels;
    std::generate(texels.begin(), texels.end(),
                  [random = std::minstd_rand()]() mutable { return static_cast<u8>(random()); });
    std::array<u8, 16> block;
    for ([[maybe_unused]] auto iteration : state) {
        Tools::encodeBlocks(format, Tools::TextureQuality::Balanced, texels, 4, 4, block);
    }
}
BENCHMARK_CAPTURE(encodeOneBlock, BC1, BC1);
BENCHMARK_CAPTURE(encodeOneBlock, BC7, BC7);

} // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (!std::filesystem::exists(Testing::corpusDir())) {
        fmt::print("skipped: no corpus at {}\n", Testing::corpusDir().string());
        return 0;
    }
    for (const ImageSet& set : imageSets()) {
        for (const TextureFormat format : set.formats)
            addBenchmarks(set, format);
    }
    benchmark::RunSpecifiedBenchmarks();
}
