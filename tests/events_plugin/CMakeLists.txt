# One library for events_tests, built twice: to be linked, sharing Caffeine with the program, and to
# be loaded at run time with a private copy of Caffeine.
add_library(events_plugin_code OBJECT Plugin.cpp)
caffeine_configure_target(events_plugin_code)
set_target_properties(events_plugin_code PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(events_plugin_code PUBLIC Caffeine::Base)

add_library(events_plugin_linked SHARED)
target_link_libraries(events_plugin_linked PRIVATE events_plugin_code)

add_library(events_plugin_private MODULE)
target_link_libraries(events_plugin_private PRIVATE events_plugin_code)
target_link_options(events_plugin_private PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(events_plugin_private PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
