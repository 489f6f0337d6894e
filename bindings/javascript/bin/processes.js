// `run` of lint/src/platform/wasi/host.h.
import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { givingErrno, systemError } from './errno.js';

// As mcpl_ending numbers them.
const [EXITED, SIGNALLED, TIMED_OUT, FLOODED] = [0, 1, 2, 3];
const ENDING_OF_ERROR = { ETIMEDOUT: TIMED_OUT, ENOBUFS: FLOODED };
const hasGroups = process.platform !== 'win32';

function endGroup(leader) {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

export function processFunctions(memory) {
  // Windows would otherwise prefer a program in the folder that is being checked.
  if (!hasGroups) process.env.NoDefaultCurrentDirectoryInExePath = '1';

  return givingErrno({
    run(outcome, output, errors, argv, input, size, mostMilliseconds, mostOutput) {
      const [command, ...args] = memory.strings(argv).map(String);
      if (!command) throw systemError('ENOENT');
      const start = performance.now();
      const child = spawnSync(command, args, {
        input: memory.bytes(input, size),
        timeout: Math.max(1, mostMilliseconds),
        maxBuffer: mostOutput,
        killSignal: 'SIGKILL',
        detached: hasGroups,
      });

      if (!child.pid) throw child.error;
      if (hasGroups) endGroup(child.pid);
      memory.append(output, child.stdout);
      memory.append(errors, child.stderr);
      [
        ENDING_OF_ERROR[child.error?.code] ?? (child.signal ? SIGNALLED : EXITED),
        child.signal ? constants.signals[child.signal] : child.status | 0,
        performance.now() - start,
      ].forEach((number, i) => memory.view().setFloat64(outcome + 8 * i, number, true));
    },
  });
}
