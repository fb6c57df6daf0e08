#include "audio/SystemCalls.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

namespace Caffeine::Testing {
namespace {
thread_local usize blockingCalls = 0;
}

usize blockingCallsOfThisThread() {
    return blockingCalls;
}

// The linker's --wrap option chooses the symbols.
int realLock(pthread_mutex_t* mutex) asm("__real_pthread_mutex_lock");
int watchedLock(pthread_mutex_t* mutex) asm("__wrap_pthread_mutex_lock");
ssize_t realRead(int file, void* into, size_t size, off_t offset) asm("__real_pread");
ssize_t watchedRead(int file, void* into, size_t size, off_t offset) asm("__wrap_pread");

int watchedLock(pthread_mutex_t* mutex) {
    ++blockingCalls;
    return realLock(mutex);
}

ssize_t watchedRead(int file, void* into, size_t size, off_t offset) {
    ++blockingCalls;
    while (disk.isStalled) {
        disk.hasWaitingRead = true;
        usleep(500);
    }
    disk.hasWaitingRead = false;
    disk.largestRead = std::max(disk.largestRead.load(), size);
    disk.bytesRead += size;
    return realRead(file, into, size, offset);
}

} // namespace Caffeine::Testing
