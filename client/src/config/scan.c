#include "config/scan.h"

#include <mcpschema/tool.h>

void mcpc__scan_description(mcpc__buf *findings, mcps_str description)
{
    if (mcps_scan_description(description, mcpc__sink(findings), NULL) != MCPS_OK)
        findings->failed = true;
}
