// Calls into WebAssembly. The instance keeps nothing that cannot be made again, so it is simply
// dropped when a call breaks off, and its memory stays bounded though the user frees nothing.
import { Reply } from "./decode.js";
import { LimitError, McpSchemaError } from "./errors.js";

// The budget for compiled schemas and adapted lists, which the latest few may pass.
const HELD_BYTES = 16 << 20;
const ALWAYS_HELD = 4;

// An instance's memory never shrinks, so one that has grown past this is replaced.
const ROOMY_MEMORY = 256 << 20;
const MAX_REQUEST_BYTES = 1 << 30;

let compiled;
let imports;

// Undefined during a call, so that one which never returns leaves no damaged instance behind.
let idle;

function outOfMemory() {
  const hint = "pass the input in parts";
  return new LimitError("the work needs more memory than WebAssembly gives", { hint });
}

class Instance {
  /** By a recipe's number, from the least recently used: `[address, bytes]`. */
  held = new Map();
  heldBytes = 0;
  bytes = new Uint8Array(0);
  words = new Int32Array(0);

  constructor() {
    this.exports = new WebAssembly.Instance(compiled, imports).exports;
    this.exports._initialize();
  }

  /** Checks the address that a function gave, and renews the views if the memory has grown. */
  reach(address) {
    if (address === 0) throw outOfMemory();
    if (this.bytes.length === 0) {
      this.bytes = new Uint8Array(this.exports.memory.buffer);
      this.words = new Int32Array(this.exports.memory.buffer);
    }
    return address;
  }

  /** src/request.c reads this layout. */
  write(texts) {
    let offset = 4 + 8 * texts.length;
    let size = offset;
    for (const text of texts) size += text.length + 1;

    const address = this.reach(size <= MAX_REQUEST_BYTES ? this.exports.reserve(size) : 0);
    const { bytes, words } = this;
    let word = address >> 2;
    words[word++] = texts.length;
    for (const text of texts) {
      words[word++] = offset;
      bytes.set(text, address + offset);
      offset += text.length;
      words[word++] = offset;
      bytes[address + offset++] = 0;
    }
  }

  isOversized() {
    return this.bytes.length > ROOMY_MEMORY + 2 * this.heldBytes;
  }

  run(name, texts, source, first, second) {
    this.write(texts);
    const address = this.reach(this.exports[name](first, second));
    return new Reply(this.bytes, this.words, address, source);
  }
}

/** What stopped a call: a trap, a stack that was too short, or a lack of memory. */
function typed(cause) {
  if (cause instanceof McpSchemaError) return cause;
  if (cause instanceof RangeError || cause?.name === "InternalError") {
    const reason = "the work needs more stack or memory than this JavaScript engine gives";
    return new LimitError(reason, { cause });
  }
  return new McpSchemaError("the WebAssembly module failed", { hint: "please report this", cause });
}

function enter(name, texts, source, first, second) {
  let instance = idle;
  let reply;
  let value;
  idle = undefined;
  try {
    instance ??= new Instance();
    reply = instance.run(name, texts, source, first, second);
    value = reply.value();
  } catch (cause) {
    throw typed(cause);
  }
  idle = instance;
  if (reply.hasFailed) throw value;
  return value;
}

/**
 * Calls a function of src/ with the bytes of its texts and up to two numbers. `source` is the
 * encoded value whose parts the result may share.
 */
export function call(name, texts, source, first, second) {
  try {
    return enter(name, texts, source, first, second);
  } finally {
    if (idle?.isOversized()) idle = undefined;
  }
}

function makeRoom(instance) {
  for (const [number, [address, bytes]] of instance.held) {
    if (instance.heldBytes <= HELD_BYTES || instance.held.size <= ALWAYS_HELD) return;
    instance.held.delete(number);
    instance.heldBytes -= bytes;
    enter("release", [], undefined, address);
  }
}

/** Something that the instance keeps while there is room, and how to make it again. */
export class Recipe {
  static #count = 0;
  #number = Recipe.#count++;
  #make;

  /** The arguments are those of `call`, for a function that ends with mcpjs_hand_over(). */
  constructor(name, texts, first, second) {
    this.#make = [name, texts, undefined, first, second];
    this.#address();
  }

  #address() {
    let entry = idle?.held.get(this.#number);
    if (entry) {
      idle.held.delete(this.#number);
      idle.held.set(this.#number, entry);
    } else {
      entry = enter(...this.#make);
      idle.held.set(this.#number, entry);
      idle.heldBytes += entry[1];
      makeRoom(idle);
    }
    return entry[0];
  }

  /** As `call`, with the address of what is held as the first number. */
  call(name, texts, source, second) {
    return enter(name, texts, source, this.#address(), second);
  }
}

/** The linter is given its files, and so has no use for what it imports from a system. */
function stubsFor(module) {
  const stubs = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (stubs[from] ??= {})[name] = () => {
      throw new Error(`${from}.${name} was called`);
    };
  }
  return stubs;
}

export function start(binary) {
  compiled = new WebAssembly.Module(binary);
  imports = stubsFor(compiled);
}
