# build: sanitize
"""Results, from the wire to the model."""

import base64
import json
import re
from pathlib import Path

from harness.server import fails, says, text, tool

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
WAV = b"RIFF\0\0\0\0WAVE" + bytes(range(256))
PDF = b"%PDF-1.7\n" + bytes(range(256))


def encoded(data):
    return base64.b64encode(data).decode()


def blob(uri, data):
    return {
        "type": "resource",
        "resource": {"uri": uri, "mimeType": "application/pdf", "blob": data},
    }


def saved_file(host, line, kind):
    [path] = (p for p in (host.cache_dir / kind).iterdir() if str(p) in line)
    assert path.stat().st_mode & 0o777 == 0o600
    return path


def result_of(host, server, result, status="ok", name="s"):
    server.once("tools/call", result)
    return host.call(server=name).expect(status)


def test_a_link_names_the_tool_that_reads_it_and_is_not_fetched(host, stdio):
    stdio.capabilities["resources"] = {}
    link = {"content": [{"type": "resource_link", "uri": "x://a", "name": "A", "mimeType": "a/b"}]}
    host.connect(stdio, name="my-docs")
    marker = result_of(host, stdio, link, name="my-docs").text
    assert re.fullmatch(
        r"\[.*uri=x://a.*name=A.*mimeType=a/b.*mcp__my_docs__read_resource.*]", marker
    )
    host.connect(stdio, tools={"resources": False})
    assert "read_resource" not in result_of(host, stdio, link).text
    host.shut_down()
    assert stdio.count("resources/read") == 0


def test_an_error_shows_its_resource_text_redacted_and_saves_nothing(host, stdio):
    host.connect(stdio)
    resource = {
        "type": "resource",
        "resource": {"uri": "x:a", "text": "Refused Bearer abc.def here"},
    }
    result = result_of(host, stdio, {"content": [resource], "isError": True}, "tool")
    assert list(result.rendered) == ["error"]
    assert re.fullmatch(r"Refused (Bearer )?\[REDACTED] here", result.rendered["error"])
    assert result.raw["content"] == [resource]

    content = [text("one"), blob("x:a", encoded(PDF)), text("two")]
    assert result_of(host, stdio, {"content": content, "isError": True}, "tool").text == "one\ntwo"
    assert result_of(host, stdio, {"content": [], "isError": True}, "tool").rendered["error"]
    assert not (host.cache_dir / "documents").exists()


def test_errors_lose_the_entrys_own_secrets_but_successes_are_not_filtered(host, stdio):
    host.connect(stdio, env={"API_KEY": "plain-hunter2"})
    result = result_of(
        host, stdio, fails(-32001, "bad plain-hunter2, ghp_abc", data={"a": 1}), "server"
    )
    assert "hunter2" not in result.text and "ghp_" not in result.text
    assert (result.raw["code"], result.raw["data"]) == (-32001, {"a": 1})
    assert result_of(host, stdio, says("token=abc")).text == "token=abc"


def test_mixed_content_keeps_its_order_and_its_bytes(host, stdio):
    stdio.capabilities["resources"] = {}
    host.connect(stdio)
    content = [
        text("first"),
        {"type": "image", "mimeType": "image/png", "data": encoded(PNG)},
        text(""),
        {"type": "audio", "mimeType": "audio/x-any", "data": encoded(WAV)},
        blob("file:///a/report%201.pdf", encoded(PDF)),
        text("last"),
    ]
    rendered = result_of(host, stdio, {"content": content, "structuredContent": {"n": 1}}).rendered
    assert (list(rendered), rendered["structuredContent"]) == (
        ["result", "structuredContent"],
        {"n": 1},
    )
    first, image, audio, document, last = rendered["result"].split("\n")
    assert (first, last) == ("first", "last")
    assert re.fullmatch(rf"MEDIA:{host.cache_dir}/images/img_[0-9a-f]{{12}}\.png", image)
    assert re.fullmatch(rf"MEDIA:{host.cache_dir}/audio/audio_[0-9a-f]{{12}}\.wav", audio)
    assert re.fullmatch(r"\[.*/doc_[0-9a-f]{12}_report 1\.pdf.*]", document)
    assert "application/pdf" in document and str(len(PDF)) in document
    assert saved_file(host, image, "images").read_bytes() == PNG
    assert saved_file(host, audio, "audio").read_bytes() == WAV
    assert saved_file(host, document, "documents").read_bytes() == PDF

    assert result_of(host, stdio, {"content": []}).rendered == {"result": ""}
    structured = {"content": [], "structuredContent": {"n": 1}}
    assert result_of(host, stdio, structured).rendered == {"result": {"n": 1}}

    stdio.on["resources/read"] = {"contents": [{"uri": "x:t", "text": "t"}, content[4]["resource"]]}
    read = host.call_registered("mcp__s__read_resource", {"uri": "x:t"}).expect().rendered
    words, marker = read["result"].split("\n")
    assert (words, saved_file(host, marker, "documents").read_bytes()) == ("t", PDF)


def test_hostile_oversized_undecodable_and_unknown_blocks_spoil_no_other(host, stdio):
    host.connect(stdio)
    content = [
        blob("file:///a/..%2F..%2F..%2Fesc%0Aape.pdf", encoded(PDF)),
        blob("x:huge", "HUGE"),
        blob("x:garbled", "abcde"),
        {"type": "hologram"},
        text("still here"),
    ]
    call, held = host.held_call(stdio)
    line = json.dumps(held.response({"content": content})).encode() + b"\n"
    stdio.channel.write(line.replace(b"HUGE", b"A" * 69_905_072))
    saved, huge, garbled, words = call.expect().text.split("\n")
    assert saved_file(host, saved, "documents").name.endswith("_escape.pdf")
    assert list(Path(host.folder).rglob("*.pdf")) == list((host.cache_dir / "documents").iterdir())
    assert re.fullmatch(r"\[.*x:huge.*]", huge) and "52428804" in huge.replace(",", "")
    assert re.fullmatch(r"\[.*x:garbled.*]", garbled)
    assert words == "still here"
    assert len(host.warnings("hologram")) == 1


def test_structured_content_that_misses_its_schema_is_delivered_and_flagged(host, stdio):
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
    stdio.tools = [tool("echo", outputSchema=schema)]
    host.connect(stdio)
    assert result_of(host, stdio, says("", structuredContent={"n": 1})).mismatch is None
    wrong = result_of(host, stdio, says("", structuredContent={"n": "one"}))
    assert "/n" in wrong.mismatch
    assert wrong.rendered["result"] == {"n": "one"}
    assert result_of(host, stdio, says("no structure")).mismatch
    assert result_of(host, stdio, says("no", isError=True), "tool").mismatch is None


def test_values_pass_both_ways_as_they_were_spelt(host, stdio):
    awkward = {"big": 2**64 - 1, "lone": "\ud800", "nul": "a\0b", "line": "a\nb"}
    stdio.on["tools/call"] = lambda m: {"content": [], "structuredContent": m.params["arguments"]}
    host.connect(stdio)
    result = host.call(arguments=json.dumps(awkward, indent=2)).expect()
    assert result.raw["structuredContent"] == awkward
