# Makes SITE from the PAGE, the browser's part of the npm PACKAGE, the LICENSE and the NOTICES.
file(REMOVE_RECURSE ${SITE})
file(COPY ${PAGE}/ ${LICENSE} ${NOTICES} DESTINATION ${SITE} NO_SOURCE_PERMISSIONS)
file(COPY ${PACKAGE}/index.js ${PACKAGE}/lib DESTINATION ${SITE}/mcpschema NO_SOURCE_PERMISSIONS
  PATTERN start-from-file.js EXCLUDE)
