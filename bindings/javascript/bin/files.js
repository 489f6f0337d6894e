// The file functions of lint/src/platform/wasi/host.h. Paths stay bytes, as not all are UTF-8.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { givingErrno } from './errno.js';

const { O_WRONLY, O_NONBLOCK = 0, O_NOCTTY = 0, W_OK, X_OK } = fs.constants;
const STAT_FIELDS = ['dev', 'ino', 'nlink', 'uid', 'gid', 'mode', 'size', 'mtimeNs', 'ctimeNs'];
const AS_BYTES = { encoding: 'buffer' };
const EXACT = { bigint: true };
const READ_SIZE = 1 << 20;

/** A standard stream may be shared with a program that has made it non-blocking. */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code === 'EOF') return 0;
      if (error.code !== 'EAGAIN' && error.code !== 'EINTR') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function writeAll(file, bytes) {
  for (let done = 0; done < bytes.length; ) done += patiently(() => fs.writeSync(file, bytes, done));
}

function withFile(path, flags, action) {
  const file = fs.openSync(path, flags);
  try {
    action(file);
  } finally {
    fs.closeSync(file);
  }
}

export function fileFunctions(memory) {
  const part = Buffer.allocUnsafeSlow(READ_SIZE);

  function readAll(out, file, limit) {
    for (let left = limit + 1, size = 1; left > 0 && size > 0; left -= size) {
      size = patiently(() => fs.readSync(file, part, 0, Math.min(left, READ_SIZE), null));
      memory.append(out, part.subarray(0, size));
    }
  }

  function putStat(out, info) {
    STAT_FIELDS.forEach((field, i) => memory.view().setBigUint64(out + 8 * i, info[field], true));
  }

  function writeDurably(file, bytes) {
    writeAll(file, bytes);
    fs.ftruncateSync(file, bytes.length);
    fs.fsyncSync(file);
  }

  const name = memory.string;
  return givingErrno({
    read_file(out, path, limit) {
      if (String(name(path)) === '-') readAll(out, 0, limit >>> 0);
      else withFile(name(path), 'r', (file) => readAll(out, file, limit >>> 0));
    },
    read_input(bytes, room, size) {
      const got = patiently(() => fs.readSync(0, memory.bytes(bytes, room), 0, room, null));
      memory.view().setUint32(size >>> 0, got, true);
    },
    list_directory(out, path) {
      const names = fs.readdirSync(name(path), AS_BYTES);
      memory.append(out, Buffer.concat(names.flatMap((entry) => [entry, Buffer.from('/')])));
    },
    real_path: (out, path) => memory.append(out, fs.realpathSync.native(name(path), AS_BYTES)),
    read_link: (out, path) => memory.append(out, fs.readlinkSync(name(path), AS_BYTES)),
    make_directory: (path) => fs.mkdirSync(name(path)),
    stat: (out, path) => putStat(out, fs.statSync(name(path), EXACT)),
    lstat: (out, path) => putStat(out, fs.lstatSync(name(path), EXACT)),
    fstat: (out, file) => putStat(out, fs.fstatSync(file, EXACT)),
    check_executable: (path) => fs.accessSync(name(path), X_OK),
    check_writable: (path) => fs.accessSync(name(path), W_OK),
    create_file: (path, data, size) =>
      withFile(name(path), 'wx', (file) => writeDurably(file, memory.bytes(data, size))),
    overwrite_file: (path, data, size) =>
      withFile(name(path), O_WRONLY | O_NONBLOCK, (file) => writeDurably(file, memory.bytes(data, size))),
    write_stream(path, descriptor, data, size) {
      const write = (file) => writeAll(file, memory.bytes(data, size));
      if (descriptor >= 0) write(descriptor);
      else withFile(name(path), O_WRONLY | O_NOCTTY, write);
    },
    rename: (from, to) => fs.renameSync(name(from), name(to)),
    remove: (path) => fs.unlinkSync(name(path)),
    sync_directory_of: (path) => withFile(dirname(String(name(path))), 'r', fs.fsyncSync),
  });
}
