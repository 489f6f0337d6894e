# Only a build for WebAssembly links these sources. This target tells clang-tidy how to read them.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bindings/javascript/src/*.c)
add_library(javascript_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(javascript_sources PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(javascript_sources PRIVATE mcplint_static)

# No sanitizer reaches into WebAssembly.
if(MCP_SANITIZE OR MCP_SANITIZE_THREADS)
  return()
elseif(NOT python)
  add_skipped_test(javascript "they need a Python with pytest")
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "test_" "javascript_" name ${name})
  add_test(NAME ${name} COMMAND ${python} -B -m pytest -q -s ${source})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT MCP_BUILD_DIR=${PROJECT_BINARY_DIR}
    SKIP_RETURN_CODE 77)
endforeach()
