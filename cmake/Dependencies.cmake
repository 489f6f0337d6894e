# Finds each library as deps::NAME, and names every missing package in one message.
include(${CMAKE_CURRENT_LIST_DIR}/McpFind.cmake)
set(MCP_MISSING "")

# mcp_dependency(NAME HEADER LIBRARY [PACKAGE]): with a package's name, it is required.
macro(mcp_dependency name header library)
  mcp_find(${name} ${header} ${library})
  if(TARGET mcp-tools::${name})
    add_library(deps::${name} ALIAS mcp-tools::${name})
    set(MCP_FIND_deps::${name} "mcp_find(${name} ${header} ${library})")
    set(MCP_FLAG_deps::${name} -l${library})
  else()
    list(APPEND MCP_MISSING ${ARGN})
  endif()
endmacro()

mcp_dependency(jansson jansson.h jansson libjansson-dev)
mcp_dependency(yaml yaml.h yaml libyaml-dev)
if(MCP_USE_FYAML)
  mcp_dependency(fyaml libfyaml.h fyaml)
endif()
mcp_dependency(pcre2 pcre2.h pcre2-8 libpcre2-dev)
mcp_dependency(nettle nettle/sha2.h nettle)
if(NOT TARGET deps::nettle)
  mcp_dependency(md sha2.h md nettle-dev)
endif()
mcp_dependency(cmocka cmocka.h cmocka)
mcp_dependency(uv uv.h uv)
mcp_dependency(curl curl/curl.h curl)
mcp_dependency(microhttpd microhttpd.h microhttpd)
mcp_dependency(sqlite3 sqlite3.h sqlite3)

# libjwt 3 has another API, and must not stop the build of the rest.
find_path(jwt_INCLUDE_DIR jwt.h)
if(jwt_INCLUDE_DIR)
  file(STRINGS ${jwt_INCLUDE_DIR}/jwt.h jwt_has_old_api REGEX "[ *]jwt_encode_str\\(")
  if(jwt_has_old_api)
    mcp_dependency(jwt jwt.h jwt)
  else()
    message(STATUS "${jwt_INCLUDE_DIR}/jwt.h is not that of libjwt 1, which the client uses")
  endif()
endif()

if(MCP_MISSING)
  list(JOIN MCP_MISSING " " packages)
  message(FATAL_ERROR "Missing system packages (their Debian and Ubuntu names):\n"
                      "  sudo apt-get install ${packages}")
endif()

set(MCP_FIND_Threads::Threads "find_dependency(Threads)")
set(MCP_FLAG_Threads::Threads -pthread)
set(MCP_FLAG_dl -ldl)

# mcp_collect(OUT FIND|FLAG TARGET): for each outside library that TARGET links, the command by which
# an installed CMake package finds it, or its linker flag.
function(mcp_collect out what target)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  set(values "")
  foreach(library ${libraries})
    list(APPEND values ${MCP_${what}_${library}})
  endforeach()
  set(${out} ${values} PARENT_SCOPE)
endfunction()
