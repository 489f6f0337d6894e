# The page runs WebAssembly, of which a sanitizer would see nothing.
if(MCP_SANITIZE OR MCP_SANITIZE_THREADS)
  return()
endif()

find_program(PLAYGROUND_NODE node HINTS ${PROJECT_SOURCE_DIR}/build/node22/bin)
if(NOT PLAYGROUND_NODE)
  add_skipped_test(playground "Node.js is not installed")
  return()
endif()

add_test(NAME playground COMMAND ${PLAYGROUND_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/run.mjs)
set(environment
  MCP_LINT=$<TARGET_FILE:mcp-lint>
  MCP_SITE=${PROJECT_SOURCE_DIR}/build/cross/wasm32-wasi/site
  NODE_PATH=${PROJECT_SOURCE_DIR}/build/node/node_modules)
set_tests_properties(playground PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
