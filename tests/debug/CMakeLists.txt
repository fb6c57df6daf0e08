caffeine_add_tests()
set_source_files_properties(OptedInProfiling.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS CF_PROFILING=1)

# Trace is the level to try, as it must be checked even where it is compiled out.
file(CONFIGURE OUTPUT WrongFormat.cpp CONTENT [[
#include <caffeine/debug/LogSystem.hpp>
void logWrongly() { CF_TRACE("Test", "%s", 42); }
]])
add_test(NAME Log.TheCompilerChecksFormats COMMAND ${CMAKE_CXX_COMPILER}
    -std=c++20 -fsyntax-only -Wformat -I${PROJECT_SOURCE_DIR}/include WrongFormat.cpp)
set_tests_properties(Log.TheCompilerChecksFormats PROPERTIES
    LABELS debug PASS_REGULAR_EXPRESSION "\\[-Wformat=?\\]")
