if(NOT TARGET deps::sqlite3)
  mcp_install_command(install sqlite3)
  message(STATUS "SKIPPED kanban-reconcile: it needs SQLite: ${install}")
  return()
endif()

add_library(kanban STATIC process.c reconcile.c setting.c shape.c)
target_include_directories(kanban PUBLIC .)
target_link_libraries(kanban PUBLIC mcpschema_internal deps::sqlite3)

add_executable(kanban-reconcile main.c)
target_link_libraries(kanban-reconcile PRIVATE kanban)
mcp_install_program(kanban-reconcile)
