// Runs mcp-lint.wasm on Node.js. node:wasi would print a warning, and can start no process.
import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { setFlagsFromString } from 'node:v8';
import { EBADF, ENOSYS, ESPIPE, givingErrno, systemError } from './errno.js';
import { fileFunctions, writeAll } from './files.js';
import { processFunctions } from './processes.js';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const STATUS_OF_SIGPIPE = 141;
const CANNOT_RUN = 2;

class Exit {
  constructor(status) {
    this.status = status;
  }
}

/** No view is kept, since each allocation can move the memory. */
function memoryOf(getExports) {
  const bytes = (address, size) => Buffer.from(getExports().memory.buffer, address >>> 0, size);
  const view = () => new DataView(getExports().memory.buffer);

  function string(address) {
    const rest = bytes(address);
    return Buffer.from(rest.subarray(0, rest.indexOf(0)));
  }

  function strings(list) {
    const found = [];
    for (let address; (address = view().getUint32((list >>> 0) + 4 * found.length, true)); )
      found.push(string(address));
    return found;
  }

  /** Adds to a C buffer, or with 0 for it copies to room of its own. Gives the address. */
  function append(buffer, data) {
    const address = getExports().grow(buffer, data.length);
    if (!address && data.length) throw systemError('ENOMEM');
    bytes(address, data.length).set(data);
    return address;
  }

  return { bytes, view, string, strings, append };
}

function programFunctions(memory) {
  const variables = new Map();
  const ignore = () => {};

  return {
    is_windows: () => process.platform === 'win32',
    is_macos: () => process.platform === 'darwin',
    can_show_colour: () => isatty(1) && process.platform !== 'win32',
    random: () => Math.random() * 2 ** 32,
    getenv(address) {
      const name = String(memory.string(address));
      if (Object.hasOwn(process.env, name) && !variables.has(name))
        variables.set(name, memory.append(0, Buffer.from(`${process.env[name]}\0`)));
      return variables.get(name) ?? 0;
    },
    hold_signals(holds) {
      for (const signal of ENDING_SIGNALS) process[holds ? 'on' : 'off'](signal, ignore);
    },
  };
}

/** What the C library itself needs: the arguments, the two output streams and the exit. */
function wasiFunctions(memory, words) {
  const args = ['mcp-lint', ...words].map((word) => Buffer.from(`${word}\0`));
  const put = (address, number) => memory.view().setUint32(address >>> 0, number, true);
  const get = (address) => memory.view().getUint32(address >>> 0, true);

  return {
    ...givingErrno({
      args_sizes_get(count, size) {
        put(count, args.length);
        put(size, Buffer.concat(args).length);
      },
      args_get(list, room) {
        args.forEach((arg, i) => {
          put(list + 4 * i, room);
          room += arg.copy(memory.bytes(room, arg.length));
        });
      },
      fd_write(file, vectors, count, written) {
        const part = (_, i) => memory.bytes(get(vectors + 8 * i), get(vectors + 8 * i + 4));
        const all = Buffer.concat(Array.from({ length: count }, part));
        try {
          writeAll(file, all);
        } catch (error) {
          // A native program ends quietly when its reader has gone.
          throw error.code === 'EPIPE' ? new Exit(STATUS_OF_SIGPIPE) : error;
        }
        put(written, all.length);
      },
    }),
    fd_prestat_get: () => EBADF,
    fd_seek: () => ESPIPE,
    proc_exit(status) {
      throw new Exit(status);
    },
  };
}

/** Gives the exit status. */
export function run(file, words) {
  // Node.js would wait at its exit for the optimising compiler, which takes longer than most runs.
  setFlagsFromString('--liftoff-only');

  let instance;
  const memory = memoryOf(() => instance.exports);
  const wasi = wasiFunctions(memory, words);
  instance = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(file)), {
    host: { ...programFunctions(memory), ...fileFunctions(memory), ...processFunctions(memory) },
    wasi_snapshot_preview1: new Proxy(wasi, { get: (known, name) => known[name] ?? (() => ENOSYS) }),
  });
  try {
    instance.exports._start();
    return 0;
  } catch (error) {
    if (error instanceof Exit) return error.status;
    writeAll(2, Buffer.from(`mcp-lint: the WebAssembly program failed: ${error.message}\n`));
    return CANNOT_RUN;
  }
}
