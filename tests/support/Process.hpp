#pragma once

#include "support/TempDir.hpp"

#include <string>
#include <vector>

namespace Caffeine::Testing {

struct ProcessResult {
    int status = 0; ///< The exit status, or 128 plus the signal that ended it.
    std::string out;
    std::string err;
    /// The most that was resident at once; never less than this process had when it started it.
    u64 peakMemoryBytes = 0;
};

/// A child process, started without a shell. One that still runs is killed with this object.
class Process {
public:
    /// The program is looked up on PATH. Put "env", "NAME=value" before it to set variables.
    explicit Process(std::vector<std::string> arguments);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    int id() const { return m_id; }
    void signal(int number) const;
    /// What it has printed so far.
    std::string out() const { return m_streams.read("out"); }
    std::string err() const { return m_streams.read("err"); }
    ProcessResult wait();

private:
    TempDir m_streams;
    int m_id = 0;
};

inline ProcessResult runProcess(std::vector<std::string> arguments) {
    return Process(std::move(arguments)).wait();
}

} // namespace Caffeine::Testing
