# mcp_find(NAME HEADER LIBRARY) defines the target mcp-tools::NAME if both are found. It needs no
# pkg-config. The installed packages use it too, so they hold no path of the machine that built them.
function(mcp_find name header library)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  mark_as_advanced(${name}_INCLUDE_DIR ${name}_LIBRARY)
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY AND NOT TARGET mcp-tools::${name})
    add_library(mcp-tools::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(mcp-tools::${name} PROPERTIES
      IMPORTED_LOCATION ${${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
  endif()
endfunction()
