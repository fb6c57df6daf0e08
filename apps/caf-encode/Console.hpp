#pragma once

#include <caffeine/cook/CookContext.hpp>

// Results go to stdout and diagnostics to stderr. For one thread at a time.
namespace Caffeine::Cli {

void printLine(std::string_view text);
/// Later lines of a message are indented under its first.
void printError(std::string_view message);
void printWarning(std::string_view message);
void printNote(std::string_view message);
void printDiagnostics(const std::string& file, const std::vector<Tools::Diagnostic>& diagnostics);

/// Draws a bar on stderr if that is a terminal. It goes when `done` reaches `total`, and makes way
/// for anything printed meanwhile.
void showProgress(u32 done, u32 total);
void hideProgress();

/// "512 B", "1.5 KiB", "20.0 MiB".
std::string formatBytes(u64 bytes);
/// "1 error", "2 errors".
std::string countOf(usize count, std::string_view noun);

} // namespace Caffeine::Cli
