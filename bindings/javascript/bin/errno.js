// The numbers that WASI's C library gives to the errors of Node.js.
const NUMBERS = {
  E2BIG: 1, EACCES: 2, EAGAIN: 6, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22,
  EINVAL: 28, EIO: 29, EISDIR: 31, ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENFILE: 41, ENODEV: 43,
  ENOENT: 44, ENOEXEC: 45, ENOMEM: 48, ENOSPC: 51, ENOSYS: 52, ENOTDIR: 54, ENOTEMPTY: 55,
  ENOTSUP: 58, ENXIO: 60, EPERM: 63, EPIPE: 64, EROFS: 69, ESPIPE: 70, ETXTBSY: 74, EXDEV: 75,
};

export const { EBADF, ENOSYS, ESPIPE } = NUMBERS;

export function systemError(code) {
  return Object.assign(new Error(code), { code });
}

/** Makes each function give 0, or the number of the system's error that it throws. */
export function givingErrno(functions) {
  const wrap = (action) => (...args) => {
    try {
      action(...args);
      return 0;
    } catch (error) {
      if (typeof error.code !== 'string') throw error;
      return NUMBERS[error.code] ?? NUMBERS.EIO;
    }
  };
  return Object.fromEntries(Object.entries(functions).map(([name, action]) => [name, wrap(action)]));
}
