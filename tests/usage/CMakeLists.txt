caffeine_add_tests(LIBRARIES Caffeine::Runtime)

file(CONFIGURE OUTPUT StrictGame.cpp CONTENT [[
#include <Caffeine.hpp>
]])
add_test(NAME Usage.TheHeadersNeedNeitherRttiNorExceptions COMMAND ${CMAKE_CXX_COMPILER}
    -std=c++20 -fsyntax-only -fno-rtti -fno-exceptions -Wall -Wextra -Wpedantic -Werror
    -I${PROJECT_SOURCE_DIR}/include StrictGame.cpp)
set_tests_properties(Usage.TheHeadersNeedNeitherRttiNorExceptions PROPERTIES LABELS usage)
