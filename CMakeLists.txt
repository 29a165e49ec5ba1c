cmake_minimum_required(VERSION 3.20)
project(cowsim LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(COWSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(COWSIM_JOIN_FABRIC "Compile the event loop with the fabric: faster runs, slower rebuilds" ON)

# Fused multiply-add would round differently from one machine to the next.
add_compile_options(-Wall -Wextra -ffp-contract=off)
set(sanitizer_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
if(COWSIM_SANITIZE)
    add_compile_options(-UNDEBUG ${sanitizer_flags})
    add_link_options(${sanitizer_flags})
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/cowsim/*.cc src/embedded/*.cc)
list(FILTER library_sources EXCLUDE REGEX "/main\\.cc$")

# An object library, because models register themselves and nothing else refers to them.
add_library(cowsim_objects OBJECT ${library_sources})
target_include_directories(cowsim_objects PUBLIC src)

# Each folder is one unit, which builds in a third of the time. The event loop and the fabric share
# one, so that the calls between them are direct and inlined.
set(fabric_folders "/src/(embedded|cowsim/(kernel|io|net|myrinet|infiniband|stats|traffic))/[^/]+$")
set_target_properties(cowsim_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS library_sources)
    set(unit fabric)
    if(NOT COWSIM_JOIN_FABRIC OR NOT source MATCHES ${fabric_folders})
        string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" unit ${source})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
endforeach()

add_executable(cowsim-kernel src/embedded/main.cc)
target_link_libraries(cowsim-kernel PRIVATE cowsim_objects)

if(SKBUILD)
    install(TARGETS cowsim-kernel DESTINATION cowsim/_bundled/bin)
    install(DIRECTORY ned simulations DESTINATION cowsim/_bundled PATTERN results EXCLUDE)
else()
    add_subdirectory(tests/cpp EXCLUDE_FROM_ALL)
endif()
