#include <CaffeineTools.hpp>

int main(int argc, char** argv) {
    return argc == 3 && Caffeine::Tools::TextureEncoder().encode(argv[1], argv[2]).success ? 0 : 1;
}
