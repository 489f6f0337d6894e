"""What the corpus is made from. Read a server's defaults before adding it or raising a version."""

from __future__ import annotations

from dataclasses import dataclass, field

FAKE = "fake-credential"
REFERENCE = "@modelcontextprotocol/server-"


@dataclass(frozen=True)
class Server:
    """In `arguments` and `environment`, {home} is the server's scratch folder."""

    name: str
    package: str
    version: str
    licence: str
    program: str
    arguments: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    # Given, since on a busy machine a server can start too late for the client's probe.
    protocol: str = "2025-11-25"

    @property
    def file(self) -> str:
        return f"servers/{self.name}.json"


@dataclass(frozen=True)
class Generator:
    script: str
    package: str
    version: str
    licence: str
    helpers: list[str] = field(default_factory=list)

    @property
    def file(self) -> str:
        return f"generated/{self.script.split('.')[0]}.json"


SERVERS = [
    Server("antv-chart", "@antv/mcp-server-chart", "0.9.10", "MIT", "mcp-server-chart"),
    Server(
        "brave-search",
        "@brave/brave-search-mcp-server",
        "2.1.4",
        "MIT",
        "brave-search-mcp-server",
        environment={"BRAVE_API_KEY": FAKE},
    ),
    # By default it checks for updates and sends usage statistics.
    Server(
        "chrome-devtools",
        "chrome-devtools-mcp",
        "1.11.0",
        "Apache-2.0",
        "chrome-devtools-mcp",
        ["--no-usage-statistics", "--no-performance-crux"],
        {"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
    ),
    # By default it loads OpenTelemetry.
    Server(
        "context7",
        "@upstash/context7-mcp",
        "4.1.1",
        "MIT",
        "context7-mcp",
        environment={"OTEL_SDK_DISABLED": "true"},
        protocol="2026-07-28",
    ),
    Server("eslint", "@eslint/mcp", "0.3.13", "Apache-2.0", "mcp"),
    Server(
        "everything",
        f"{REFERENCE}everything",
        "2026.8.31",
        "MIT",
        "mcp-server-everything",
        ["stdio"],
    ),
    Server(
        "filesystem",
        f"{REFERENCE}filesystem",
        "2026.8.31",
        "MIT",
        "mcp-server-filesystem",
        ["{home}"],
    ),
    Server(
        "hubspot",
        "@hubspot/mcp-server",
        "0.4.0",
        "MIT",
        "mcp-hubspot",
        environment={"PRIVATE_APP_ACCESS_TOKEN": FAKE},
    ),
    # By default it keeps its file inside its own package.
    Server(
        "memory",
        f"{REFERENCE}memory",
        "2026.8.31",
        "MIT",
        "mcp-server-memory",
        environment={"MEMORY_FILE_PATH": "{home}/memory.jsonl"},
    ),
    Server(
        "notion",
        "@notionhq/notion-mcp-server",
        "2.5.2",
        "MIT",
        "notion-mcp-server",
        environment={"NOTION_TOKEN": FAKE},
    ),
    Server(
        "perplexity",
        "@perplexity-ai/mcp-server",
        "1.2.1",
        "MIT",
        "perplexity-mcp",
        environment={"PERPLEXITY_API_KEY": FAKE},
    ),
    Server(
        "pinecone",
        "@pinecone-database/mcp",
        "0.3.0",
        "Apache-2.0",
        "pinecone-mcp",
        environment={"PINECONE_API_KEY": FAKE},
    ),
    Server(
        "playwright",
        "@playwright/mcp",
        "0.0.83",
        "Apache-2.0",
        "playwright-mcp",
        ["--caps", "vision,pdf"],
    ),
    Server(
        "sequential-thinking",
        f"{REFERENCE}sequential-thinking",
        "2026.8.31",
        "MIT",
        "mcp-server-sequential-thinking",
    ),
    # All its groups of tools but `docs`, whose description it would download.
    Server(
        "supabase",
        "@supabase/mcp-server-supabase",
        "0.13.0",
        "Apache-2.0",
        "mcp-server-supabase",
        ["--features", "account,branching,database,debugging,development,functions,storage"],
        {"SUPABASE_ACCESS_TOKEN": FAKE},
        protocol="2026-07-28",
    ),
    Server(
        "tavily", "tavily-mcp", "0.2.22", "MIT", "tavily-mcp", environment={"TAVILY_API_KEY": FAKE}
    ),
]

GENERATORS = [
    Generator("zod3.cjs", "zod", "3.25.76", "MIT", ["zod-to-json-schema@3.25.2"]),
    Generator("zod4.cjs", "zod", "4.6.7", "MIT"),
    Generator("pydantic2.py", "pydantic", "2.14.1", "MIT", ["python=3.12"]),
]
