#pragma once

#include <caffeine/io/Audio.hpp>
#include <caffeine/io/Mesh3D.hpp>
#include <caffeine/io/ShaderBlob.hpp>
#include <caffeine/io/Texture.hpp>

// The stored parts of a .caf file, for code that reads one with BlobLoader.
namespace Caffeine::IO {

using Assets::AssetType;
using Assets::AudioMetadata;
using Assets::CafHeader;
using Assets::MeshMetadata;
using Assets::ShaderMetadata;
using Assets::TextureMetadata;

} // namespace Caffeine::IO
