find_package(GTest QUIET)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(oracle_sources oracle/Oracle.cc oracle/InfinibandOracle.cc)
add_library(oracle OBJECT ${oracle_sources})
target_include_directories(oracle PUBLIC . ${PROJECT_SOURCE_DIR}/src)
add_executable(cowsim-oracle oracle/main.cc)
target_link_libraries(cowsim-oracle PRIVATE oracle cowsim_objects)
add_custom_target(test-programs DEPENDS cowsim-oracle)

# Built only by make fuzz, with clang.
add_executable(cowsim-fuzz fuzz/Readers.cc)
target_link_libraries(cowsim-fuzz PRIVATE cowsim_objects)
target_link_options(cowsim-fuzz PRIVATE -fsanitize=fuzzer)

if(GTest_FOUND)
    file(GLOB unit_sources CONFIGURE_DEPENDS *Test.cc)
    file(GLOB property_sources CONFIGURE_DEPENDS property/*.cc)
    add_executable(cowsim-tests ${unit_sources} ${property_sources})
    target_link_libraries(cowsim-tests PRIVATE oracle cowsim_objects GTest::gtest_main)
    add_dependencies(test-programs cowsim-tests)
endif()

# Some systems ship the sanitizers' libraries apart from the compiler.
include(CheckLinkerFlag)
check_linker_flag(CXX "${sanitizer_flags}" HAS_SANITIZERS)

if(GTest_FOUND AND HAS_SANITIZERS)
    # The property tests again, with assertions and sanitizers, on just the sources that they reach.
    set(fabric_sources ${library_sources})
    list(FILTER fabric_sources INCLUDE REGEX ${fabric_folders})
    add_executable(cowsim-tests-sanitized ${property_sources} ${oracle_sources} ${fabric_sources})
    target_include_directories(cowsim-tests-sanitized PRIVATE . ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(cowsim-tests-sanitized PRIVATE -Og -UNDEBUG ${sanitizer_flags})
    target_link_options(cowsim-tests-sanitized PRIVATE ${sanitizer_flags})
    target_link_libraries(cowsim-tests-sanitized PRIVATE GTest::gtest_main)
    set_target_properties(cowsim-tests-sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_dependencies(test-programs cowsim-tests-sanitized)
endif()
