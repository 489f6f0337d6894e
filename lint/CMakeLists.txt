file(GLOB library_sources CONFIGURE_DEPENDS src/*.c src/*/*.c)
add_library(mcplint STATIC ${library_sources})
target_include_directories(mcplint PUBLIC src)
target_link_libraries(mcplint PUBLIC mcpschema_internal)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(mcp-lint ${program_sources})
target_link_libraries(mcp-lint PRIVATE mcplint)
install(TARGETS mcp-lint)
