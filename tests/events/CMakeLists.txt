caffeine_add_tests(LIBRARIES events_plugin_linked ${CMAKE_DL_LIBS} DEPENDS events_plugin_private)
# GCC remarks on every over-aligned argument that its ABI changed in version 4.6.
target_compile_options(events_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
