"""The server that the conformance tool expects to find behind a gateway."""

import time

from harness.server import META, MODERN, says, text, tool

IMAGE = {"type": "image", "mimeType": "image/png", "data": "iVBORw0KGgo="}
AUDIO = {"type": "audio", "mimeType": "audio/wav", "data": "UklGRgAAAABXQVZF"}
STRING = {"type": "string"}


def embedded(uri):
    return {"type": "resource", "resource": {"uri": uri, "mimeType": "text/plain", "text": "in"}}


def form(**fields):
    schema = {"type": "object", "properties": fields}
    return {"method": "elicitation/create", "params": {"message": "?", "requestedSchema": schema}}


def titled(*values):
    return [{"const": value, "title": value.title()} for value in values]


NAME = form(name=STRING)
ROOTS = {"method": "roots/list", "params": {}}
SAMPLE = {
    "method": "sampling/createMessage",
    "params": {"messages": [{"role": "user", "content": text("?")}], "maxTokens": 50},
}
DEFAULTS = form(
    name={**STRING, "default": "John Doe"},
    age={"type": "integer", "default": 30},
    score={"type": "number", "default": 95.5},
    status={**STRING, "enum": ["active", "inactive", "pending"], "default": "active"},
    verified={"type": "boolean", "default": True},
)
ENUMS = form(
    untitledSingle={**STRING, "enum": ["option1", "option2"]},
    titledSingle={**STRING, "oneOf": titled("value1", "value2")},
    legacyEnum={**STRING, "enum": ["opt1", "opt2"], "enumNames": ["One", "Two"]},
    untitledMulti={"type": "array", "items": {**STRING, "enum": ["option1", "option2"]}},
    titledMulti={"type": "array", "items": {"anyOf": titled("value1", "value2")}},
)
SCHEMAS = {
    "json_schema_2020_12_tool": {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {}}},
        "properties": {"address": {"$ref": "#/$defs/address"}, "phone": STRING, "email": STRING},
        "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
        "if": {"required": ["address"]},
        "then": {"required": ["phone"]},
        "else": {"required": ["email"]},
        "additionalProperties": False,
    },
    "test_header": {"type": "object", "properties": {"at": {**STRING, "x-mcp-header": "At"}}},
}


def asking(*rounds, result=None):
    """Each round maps keys to requests."""

    def handle(message):
        number = int(message.params.get("requestState", 0))
        if number == len(rounds):
            return result or says(f"state-ok {message.params['inputResponses']}")
        inputs = {"inputRequests": rounds[number], "requestState": str(number + 1)}
        return {"resultType": "input_required", **inputs}

    return handle


def asking_what_it_may(message):
    offered = message.meta[META + "clientCapabilities"]
    kinds = {"sampling": SAMPLE, "elicitation": NAME}
    return asking({kind: kinds[kind] for kind in kinds if kind in offered})(message)


def notifying(method, params_of):
    def handle(message):
        for step in 0, 50, 100:
            message.channel.notify(method, params_of(message, step))
            time.sleep(0.02)  # the tool's client loses a notification that comes with the result
        return says("done")

    return handle


def changing(kind):
    def handle(message):
        message.server.tools.append(tool(f"added_{len(message.server.tools)}"))
        message.channel.notify(f"notifications/{kind}/list_changed")
        return says("changed")

    return handle


LOGGING = notifying("notifications/message", lambda _, step: {"level": "info", "data": step})
TOOLS = {
    "test_simple_text": says("This is a simple text response for testing."),
    "test_image_content": {"content": [IMAGE]},
    "test_audio_content": {"content": [AUDIO]},
    "test_embedded_resource": {"content": [embedded("test://embedded")]},
    "test_multiple_content_types": {"content": [text("all"), IMAGE, embedded("test://mixed")]},
    "test_error_handling": says("on purpose", isError=True),
    "test_tool_with_logging": LOGGING,
    "test_logging_tool": LOGGING,
    "test_tool_with_progress": notifying(
        "notifications/progress",
        lambda m, step: {"progressToken": m.meta["progressToken"], "progress": step, "total": 100},
    ),
    "test_trigger_tool_change": changing("tools"),
    "test_trigger_prompt_change": changing("prompts"),
    "test_sampling": asking({"q": SAMPLE}),
    "test_missing_capability": asking({"q": SAMPLE}),
    "test_elicitation": asking({"q": form(username=STRING, email=STRING)}),
    "test_streaming_elicitation": asking({"q": NAME}),
    "test_elicitation_sep1034_defaults": asking({"q": DEFAULTS}),
    "test_elicitation_sep1330_enums": asking({"q": ENUMS}),
    "test_input_required_result_elicitation": asking({"user_name": NAME}),
    "test_input_required_result_sampling": asking({"q": SAMPLE}),
    "test_input_required_result_list_roots": asking({"q": ROOTS}),
    "test_input_required_result_request_state": asking({"q": form(ok={"type": "boolean"})}),
    "test_input_required_result_tampered_state": asking({"q": NAME}),
    "test_input_required_result_multiple_inputs": asking({"a": NAME, "b": SAMPLE, "c": ROOTS}),
    "test_input_required_result_multi_round": asking({"a": NAME}, {"b": form(color=STRING)}),
    "test_input_required_result_capabilities": asking_what_it_may,
    **dict.fromkeys(SCHEMAS, says("ok")),
}


def prompt(*blocks):
    return {"messages": [{"role": "user", "content": block} for block in blocks]}


PROMPTS = {
    "test_simple_prompt": prompt(text("simple")),
    "test_prompt_with_arguments": lambda m: prompt(text(str(m.params["arguments"]))),
    "test_prompt_with_embedded_resource": lambda m: prompt(
        embedded(m.params["arguments"]["resourceUri"])
    ),
    "test_prompt_with_image": prompt(IMAGE, text("look")),
    "test_input_required_result_prompt": asking({"q": NAME}, result=prompt(text("asked"))),
}
RESOURCES = {
    "test://static-text": {"mimeType": "text/plain", "text": "static"},
    "test://static-binary": {"mimeType": "image/png", "blob": IMAGE["data"]},
    "test://watched-resource": {"mimeType": "text/plain", "text": "watched"},
    "test://template/123/data": {"mimeType": "application/json", "text": '{"id":"123"}'},
}


def read(message):
    uri = message.params["uri"]
    if uri not in RESOURCES:
        return message.fail(-32602, "Resource not found", {"uri": uri})
    return {"contents": [{"uri": uri, **RESOURCES[uri]}]}


def by_name(table):
    def handle(message):
        answer = table[message.params["name"]]
        return answer(message) if callable(answer) else answer

    return handle


def equip(server):
    changes = {"listChanged": True}
    server.revision = MODERN
    server.capabilities = {"tools": changes, "prompts": changes, "completions": {}, "logging": {}}
    server.capabilities["resources"] = {"subscribe": True}
    server.tools = [tool(name, inputSchema=SCHEMAS.get(name, {"type": "object"})) for name in TOOLS]
    resources = [{"uri": uri, "name": uri, "description": "It."} for uri in RESOURCES]
    server.on |= {
        "tools/call": by_name(TOOLS),
        "prompts/list": {"prompts": [{"name": name, "description": "It."} for name in PROMPTS]},
        "prompts/get": by_name(PROMPTS),
        "resources/list": {"resources": resources},
        "resources/templates/list": {"resourceTemplates": []},
        "resources/read": read,
        "completion/complete": {"completion": {"values": ["a"]}},
        "subscriptions/listen": lambda message: None,
    }
