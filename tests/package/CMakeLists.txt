# A consumer would have to be built with the same sanitizer.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()

set(modes git)
if(CAFFEINE_INSTALL)
    list(APPEND modes installed)
endif()
foreach(mode IN LISTS modes)
    add_test(NAME Package.${mode} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume.sh
        ${mode} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
    # The cost starts them first, as they take the longest.
    set_tests_properties(Package.${mode} PROPERTIES LABELS package COST 100 TIMEOUT 1200)
endforeach()
