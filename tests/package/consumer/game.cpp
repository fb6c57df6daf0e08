#include <Caffeine.hpp>

#include <iostream>

int main(int argc, char** argv) {
    using namespace Caffeine::Assets;
    if (argc != 3) return 2;
    AssetManager assets(nullptr, argv[1]);
    assets.loadManifest((std::string(argv[1]) + "/manifest.json").c_str());
    const auto texture = assets.loadSync<Texture>(argv[2]);
    if (!texture.isReady()) {
        std::cerr << texture.error() << '\n';
        return 1;
    }
    // This narrows, so it would not compile if Caffeine's warning flags reached its users.
    const short width = texture.get()->width;
    std::cout << argv[2] << ": " << width << 'x' << texture.get()->height << '\n';
}
