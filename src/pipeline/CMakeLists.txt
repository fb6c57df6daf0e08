# Only the headers: libcurl is loaded when a cache URL is first used.
pkg_check_modules(CaffeineCurl REQUIRED libcurl)
target_include_directories(CaffeineTools SYSTEM PRIVATE ${CaffeineCurl_INCLUDE_DIRS})
