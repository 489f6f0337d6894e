"""The real server that the client is tried on."""

import pytest
from support import BUILD, ROOT

EVERYTHING = ROOT / "build/node/node_modules/.bin/mcp-server-everything"
NODE_PATH = f"{ROOT / 'build/node22/bin'}:/usr/bin:/bin"
SETTINGS = {"osv_endpoint": "off", "loopback_only": True}

HAS_CLIENT = (BUILD / "python/mcpschema/_client.abi3.so").exists()

needs_client = pytest.mark.skipif(not HAS_CLIENT, reason="the client is not built")
needs_everything = pytest.mark.skipif(not EVERYTHING.exists(), reason=f"{EVERYTHING} is not there")
