# Finds each library without pkg-config, and names every missing package in one message.
set(MCP_MISSING "")

function(mcp_find name header library)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  mark_as_advanced(${name}_INCLUDE_DIR ${name}_LIBRARY)
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(deps::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(deps::${name} PROPERTIES
      IMPORTED_LOCATION ${${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
  elseif(ARGN)
    set(MCP_MISSING ${MCP_MISSING} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()

mcp_find(jansson jansson.h jansson libjansson-dev)
mcp_find(yaml yaml.h yaml libyaml-dev)
mcp_find(fyaml libfyaml.h fyaml libfyaml-dev)
mcp_find(pcre2 pcre2.h pcre2-8 libpcre2-dev)
mcp_find(nettle nettle/sha2.h nettle)
if(NOT TARGET deps::nettle)
  mcp_find(md sha2.h md nettle-dev)
endif()
mcp_find(cmocka cmocka.h cmocka)
mcp_find(uv uv.h uv)
mcp_find(curl curl/curl.h curl)
mcp_find(jwt jwt.h jwt)
mcp_find(microhttpd microhttpd.h microhttpd)
mcp_find(sqlite3 sqlite3.h sqlite3)

if(MCP_MISSING)
  list(JOIN MCP_MISSING " " packages)
  message(FATAL_ERROR "Missing system packages (their Debian and Ubuntu names):\n"
                      "  sudo apt-get install ${packages}")
endif()
