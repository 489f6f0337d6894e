# The licence notices of the code that is linked into mcp-lint, gathered in one file.
set(MCP_NOTICES ${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt)
set(MCP_RUNTIME_NOTICES "" CACHE STRING "Titles and licence files of a statically linked C library")

# mcp_write_notices(TITLE FILE [TITLE FILE]...)
function(mcp_write_notices)
  set(text "mcp-lint and mcpschema hold code from the projects below, under these terms.\n")
  while(ARGN)
    list(POP_FRONT ARGN title file)
    file(READ ${file} terms)
    string(APPEND text "\n======== ${title} ========\n\n${terms}")
  endwhile()
  # By way of a draft, so that the file's time moves only with its content.
  file(WRITE ${MCP_NOTICES}.draft "${text}")
  configure_file(${MCP_NOTICES}.draft ${MCP_NOTICES} COPYONLY)
endfunction()
