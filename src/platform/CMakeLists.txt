# *Sdl.cpp need SDL3. Without it, *Absent.cpp stand in, and fail to open with the reason.
if(SDL3_FOUND)
    target_link_libraries(CaffeineRuntime PRIVATE SDL3::SDL3)
    file(GLOB unused CONFIGURE_DEPENDS *Absent.cpp)
else()
    file(GLOB unused CONFIGURE_DEPENDS *Sdl.cpp)
endif()
set_source_files_properties(${unused} TARGET_DIRECTORY CaffeineRuntime PROPERTIES HEADER_FILE_ONLY ON)
