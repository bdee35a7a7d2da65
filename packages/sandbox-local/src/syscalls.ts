/** The numbers of the system calls that the filters and the launcher use, on x64 and on arm64. */
const NUMBERS = {
  read: [0, 63],
  close: [3, 57],
  rt_sigprocmask: [14, 135],
  ioctl: [16, 29],
  socket: [41, 198],
  connect: [42, 203],
  sendto: [44, 206],
  sendmsg: [46, 211],
  recvmsg: [47, 212],
  bind: [49, 200],
  listen: [50, 201],
  getsockname: [51, 204],
  socketpair: [53, 199],
  setsockopt: [54, 208],
  getsockopt: [55, 209],
  clone: [56, 220],
  execve: [59, 221],
  fcntl: [72, 25],
  setsid: [112, 157],
  capget: [125, 90],
  capset: [126, 91],
  prctl: [157, 167],
  setrlimit: [160, 164],
  mount: [165, 40],
  add_key: [248, 217],
  request_key: [249, 218],
  keyctl: [250, 219],
  openat: [257, 56],
  ppoll: [271, 73],
  unshare: [272, 97],
  signalfd4: [289, 74],
  dup3: [292, 24],
  prlimit64: [302, 261],
  sendmmsg: [307, 269],
  seccomp: [317, 277],
  io_uring_setup: [425, 425],
  open_tree: [428, 428],
  move_mount: [429, 429],
  pidfd_open: [434, 434],
  clone3: [435, 435],
  pidfd_getfd: [438, 438],
  mount_setattr: [442, 442],
  landlock_create_ruleset: [444, 444],
  landlock_add_rule: [445, 445],
  landlock_restrict_self: [446, 446],
  // These two are not calls, but differ in the same way.
  AUDIT_ARCH: [0xc000003e, 0xc00000b7],
  O_NOFOLLOW: [0x20000, 0x8000],
} as const

export type SystemCalls = Readonly<Record<keyof typeof NUMBERS, number>>

/** This machine's numbers, or nothing on an architecture that we have none for. */
export function systemCalls(): SystemCalls | undefined {
  const column = ['x64', 'arm64'].indexOf(process.arch)
  if (column < 0) return undefined
  return Object.fromEntries(Object.entries(NUMBERS).map(([name, numbers]) => [name, numbers[column]])) as SystemCalls
}
