#pragma once

#include <caffeine/core/LinearAllocator.hpp>
#include <caffeine/io/Caf.hpp>
#include <caffeine/io/File.hpp>

namespace Caffeine::IO {

/// A checked .caf file and the memory that its view points into. Moving it keeps the view valid.
struct Blob {
    CafView caf;
    Buffer stored;   ///< The file, unless someone else owns that.
    Buffer expanded; ///< The payload, if it is stored compressed.
};

/// Brings a .caf file into memory with one read, and checks its framing and checksums. Any thread
/// may call it. Errors give the cause alone.
class BlobLoader {
public:
    static Result<Blob> load(const InputFile& file);
    static Result<Blob> load(const std::filesystem::path& path);
    /// Reads into the caller's memory, which needs room for the file, for its payload again if
    /// that is compressed, and for aligning each to kCafAlignment.
    static Result<CafView> load(const std::filesystem::path& path, LinearAllocator& allocator);
    /// Checks a file that is in memory already, and must stay there while the Blob is in use.
    static Result<Blob> borrow(Bytes file);
};

} // namespace Caffeine::IO
