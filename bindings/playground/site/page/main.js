// Joins the controls, the session and the cards.

import { PLAIN, bytesOf, decode, describe, encode, isPlainUtf8 } from "../encoding.js";
import { ConversionCard } from "./conversion-card.js";
import { byId, element, number, onPress, setEnabled } from "./dom.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { copy, save } from "./export.js";
import { watchForFiles } from "./file-input.js";
import { FindingsCard } from "./findings-card.js";
import { startLinter } from "./linter.js";
import { ProvidersCard } from "./providers-card.js";
import { RewriteCard } from "./rewrite-card.js";
import { Session } from "./session.js";

const MAX_FILE_MIB = 32;
const FIRST_CONVERSION = "claude-code";

export async function start() {
  const linter = await startLinter();
  new Playground(linter).connect();
  byId("version").textContent = linter.about.version;
  byId("loading").remove();
  byId("workspace").inert = false;
}

class Playground {
  #clients;
  #session;
  #kind;
  #editor = new Editor(byId("editor"), {
    onEdit: (text) => this.#type(text),
    onPaste: (text, isWhole) => this.#paste(text, isWhole),
    onCaret: (caret) => this.#findings.highlight(caret),
  });
  #findings = new FindingsCard((finding) => this.#editor.reveal(finding));
  #cards = [
    new ProvidersCard((provider) => this.#session.choose({ provider })),
    this.#findings,
    new ConversionCard((finding) => this.#editor.reveal(finding)),
    new RewriteCard(),
  ];

  constructor(linter) {
    this.#clients = [...linter.about.clients].sort((a, b) => a.title.localeCompare(b.title, "en"));
    this.#session = new Session(linter, {
      onStale: () => (byId("results").ariaBusy = "true"),
      onResult: (result) => this.#showResult(result),
      onFailure: (error) => {
        this.#showResult(null);
        this.#notify(`This could not be checked: ${error.message}`, "error");
      },
    });
  }

  connect() {
    const session = this.#session;
    const [client, convertTo] = [byId("client"), byId("convert-to")];
    for (const select of [client, convertTo]) {
      select.append(...this.#clients.map(({ name, title }) => new Option(title, name)));
    }
    convertTo.value = FIRST_CONVERSION;
    client.addEventListener("change", () => session.choose({ client: client.value }));
    convertTo.addEventListener("change", () => {
      if (session.choices.convertTo) session.choose({ convertTo: convertTo.value });
    });
    onPress(byId("convert"), () => session.choose({ convertTo: convertTo.value }));

    for (const { title, name, text } of EXAMPLES) {
      const onclick = () => this.#replace({ name, text, form: PLAIN }, { client: "" });
      byId("examples").append(element("button", { type: "button", onclick }, title));
    }
    const fileControls = { button: byId("open"), input: byId("file"), highlighted: byId("source") };
    watchForFiles(fileControls, (files) => this.#open(files));
    onPress(byId("copy-text"), (button) => copy(session.source.text, button));
    onPress(byId("save-text"), () => save(bytesOf(session.source), this.#fileName()));
    onPress(byId("clear"), () => this.#clear());
    onPress(byId("fix"), () => this.#fix());
    onPress(byId("undo"), () => this.#undo());
    onPress(byId("to-utf8"), () => this.#changeToUtf8());
    addEventListener("keydown", (event) => this.#undoByKey(event));
    // The Back button would otherwise bring the page back with its text.
    addEventListener("pagehide", () => {
      session.forget();
      this.#showSource();
    });
  }

  #type(text) {
    this.#session.type(text);
    this.#notify("");
    this.#showControls();
  }

  #paste(text, isWhole) {
    const { name, form } = this.#session.source;
    if (isWhole) this.#replace({ name: "", ...decode(encode(text, PLAIN)) });
    else this.#replace({ name, form, text });
  }

  async #open([file, ...others]) {
    if (file.size > MAX_FILE_MIB * 2 ** 20) {
      this.#notify(`${file.name} is over ${MAX_FILE_MIB} MiB. Use the mcp-lint command.`, "error");
      return;
    }
    const buffer = await file.arrayBuffer().catch(() => null);
    if (!buffer) {
      this.#notify(`${file.name} cannot be read. It may be a folder.`, "error");
      return;
    }
    const bytes = new Uint8Array(buffer);
    this.#replace({ name: file.name, bytes, ...decode(bytes) });
    if (others.length) this.#notify("Only the first file was opened.", "warning");
  }

  #clear() {
    this.#replace({ name: "", text: "", form: PLAIN }, { convertTo: "" });
    this.#editor.focus();
  }

  #changeToUtf8() {
    const { name, text, form } = this.#session.source;
    this.#replace(
      { name, text, form: { ...PLAIN, lineEnd: form.lineEnd } },
      {},
      { keepsPlace: true },
    );
    byId("save-text").focus();
    this.#notify("It will be saved as UTF-8.");
  }

  async #fix() {
    setEnabled(byId("fix"), false);
    try {
      const source = await this.#session.fixed();
      if (source) {
        this.#replace(source, {}, { keepsPlace: true });
        this.#notify("Fixed. Undo takes it back.", "good");
      } else if (source === null) {
        this.#notify("Nothing was changed, as each fix would bring a new finding.", "warning");
      }
    } catch (error) {
      this.#notify(`This could not be fixed: ${error.message}`, "error");
    }
  }

  #undo() {
    this.#session.undo();
    this.#showSource({ keepsPlace: true });
    this.#notify("Undone.");
  }

  #undoByKey(event) {
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
    if (!isUndo || !this.#session.canUndo) return;
    event.preventDefault();
    this.#undo();
  }

  #replace(source, choices, view) {
    this.#session.replace(source, choices);
    this.#showSource(view);
  }

  #showSource(view) {
    this.#editor.setText(this.#session.source.text, view);
    byId("excerpt").hidden = !this.#editor.isExcerpt;
    byId("client").value = this.#session.choices.client;
    this.#notify("");
    this.#showControls();
  }

  #showControls() {
    const { source, canUndo } = this.#session;
    for (const id of ["copy-text", "save-text", "clear"]) setEnabled(byId(id), source.text);
    setEnabled(byId("undo"), canUndo);
    byId("about").textContent = [source.name, ...describe(source.form)].filter(Boolean).join(" · ");
    byId("to-utf8").hidden = isPlainUtf8(source.form);
  }

  #showResult(result) {
    const fixable = result?.findings.fixable;
    const kind = result?.kind;
    const wasTold = this.#session.choices.client && kind !== "dump";
    const recognised = kind && !wasTold && `Recognised: ${this.#titleOf(kind)}`;
    const sentences = this.#cards.map((card) => card.show(result));

    this.#kind = kind;
    this.#editor.setFindings(result?.findings.items ?? []);
    setEnabled(byId("fix"), fixable);
    byId("fix").textContent = fixable ? `Fix ${number(fixable)}` : "Fix";
    byId("client").options[0].text = recognised || "Recognise it";
    byId("welcome").hidden = Boolean(result);
    byId("results").ariaBusy = "false";
    this.#announce([recognised && `${recognised}.`, ...sentences].filter(Boolean).join(" "));
  }

  /** Pasted text is saved under the name that its client gives such a file. */
  #fileName() {
    const usual = this.#clients.find(({ name }) => name === this.#kind)?.path;
    return this.#session.source.name || usual || (this.#kind === "dump" ? "tools.json" : "mcp.txt");
  }

  #titleOf(kind) {
    const client = this.#clients.find(({ name }) => name === kind);
    return client?.title ?? { dump: "a dump", generic: "a config" }[kind] ?? kind;
  }

  /** The same words are not said again at each key. */
  #announce(sentence) {
    const region = byId("announcement");
    if (region.textContent !== sentence) region.textContent = sentence;
  }

  #notify(message, tone = "") {
    Object.assign(byId("notice"), { className: tone, textContent: message });
  }
}
