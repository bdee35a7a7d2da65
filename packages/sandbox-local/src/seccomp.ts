import type { SystemCalls } from './syscalls.ts'

const FIRST_X32_CALL = 0x40000000
const CLONE_NEWUSER = 0x10000000
const MSG_FASTOPEN = 0x20000000
const RLIMIT_LOCKS = 10
const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK, AF_VSOCK] = [1, 2, 10, 16, 40]
const [SOCK_STREAM, SOCK_SEQPACKET, IPPROTO_TCP] = [1, 5, 6]

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number]

const [CALL, ABI] = [0, 4]
const [EQUALS, AT_LEAST, HAS_BITS] = [0x15, 0x35, 0x45]
const load = (offset: number): Instruction => [0x20, 0, 0, offset]
const loadArgument = (index: number, half: 'low' | 'high' = 'low'): Instruction =>
  load(16 + 8 * index + (half === 'high' ? 4 : 0))
/** A socket's type without the flags that share its argument. */
const LOAD_SOCKET_TYPE: Instruction[] = [loadArgument(1), [0x54, 0, 0, 0xf]]
const when = (test: number, operand: number, then: Instruction[]): Instruction[] => [
  [test, 0, then.length, operand],
  ...then,
]
const whenOneOf = (operands: number[], then: Instruction[]): Instruction[] =>
  operands.flatMap((operand) => when(EQUALS, operand, then))
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000]
const ASK_SUPERVISOR: Instruction = [0x06, 0, 0, 0x7fc00000]
const failWith = (errno: number): Instruction => [0x06, 0, 0, 0x00050000 + errno]
const [EPERM, ENOSYS, ENETUNREACH] = [failWith(1), failWith(38), failWith(101)]

const refuseIf = (index: number, test: number, operand: number): Instruction[] => [
  loadArgument(index),
  ...when(test, operand, [EPERM]),
  ALLOW,
]

/**
 * Refuses what mounts and namespaces leave open: new user namespaces (in which protected paths could stop being mount
 * points), the kernel's key rings, and sockets to a hypervisor. Container runtimes refuse the same, so programs expect it.
 */
export function baseFilter(calls: SystemCalls): Buffer {
  return compile(calls, baseRules(calls))
}

function baseRules(calls: SystemCalls): Instruction[] {
  return [
    // A filter cannot see the arguments of the first two. Libraries fall back to calls that it can see.
    ...whenOneOf([calls.clone3, calls.io_uring_setup, calls.add_key, calls.request_key, calls.keyctl], [ENOSYS]),
    ...whenOneOf([calls.clone, calls.unshare], refuseIf(0, HAS_BITS, CLONE_NEWUSER)),
    ...when(EQUALS, calls.socket, refuseIf(0, EQUALS, AF_VSOCK)),
  ]
}

export interface SocketRules {
  /** Whether commands are in a network namespace of their own. Only Unix sockets then need guarding. */
  readonly privateNetwork: boolean
  /** Whether a supervisor can judge each connection. Without one, no connection is made and no server listens. */
  readonly supervised: boolean
}

/** The base filter, with `connect` as the only way to reach a socket. A datagram could be sent without it. */
export function socketFilter(calls: SystemCalls, { privateNetwork, supervised }: SocketRules): Buffer {
  const unix = when(EQUALS, AF_UNIX, [...LOAD_SOCKET_TYPE, ...whenOneOf([SOCK_STREAM, SOCK_SEQPACKET], [ALLOW]), EPERM])
  const tcp = [loadArgument(2), ...whenOneOf([0, IPPROTO_TCP], [ALLOW])]
  const others = privateNetwork
    ? [...when(EQUALS, AF_VSOCK, [EPERM]), ALLOW]
    : [
        ...whenOneOf([AF_INET, AF_INET6], [...LOAD_SOCKET_TYPE, ...when(EQUALS, SOCK_STREAM, tcp), ENETUNREACH]),
        // Protocol 0 lists the network interfaces.
        ...when(EQUALS, AF_NETLINK, [loadArgument(2), ...when(EQUALS, 0, [ALLOW]), EPERM]),
        EPERM,
      ]
  const judged = [calls.connect, calls.listen, ...(privateNetwork ? [] : [calls.bind])]
  return compile(calls, [
    ...whenOneOf([calls.socket, calls.socketpair], [loadArgument(0), ...unix, ...others]),
    ...whenOneOf(judged, [supervised ? ASK_SUPERVISOR : ENETUNREACH]),
    ...whenOneOf([calls.sendto, calls.sendmmsg], refuseIf(3, HAS_BITS, MSG_FASTOPEN)),
    ...when(EQUALS, calls.sendmsg, refuseIf(2, HAS_BITS, MSG_FASTOPEN)),
    ...baseRules(calls),
  ])
}

/** Keeps a command from changing the limit on file locks, by which its processes are found. Reading it is allowed. */
export function tagFilter(calls: SystemCalls): Buffer {
  const refuseNewLimit = [loadArgument(2), ...when(AT_LEAST, 1, [EPERM]), loadArgument(2, 'high')]
  const rules = [
    ...when(EQUALS, calls.setrlimit, refuseIf(0, EQUALS, RLIMIT_LOCKS)),
    ...when(EQUALS, calls.prlimit64, [
      loadArgument(1),
      ...when(EQUALS, RLIMIT_LOCKS, [...refuseNewLimit, ...when(AT_LEAST, 1, [EPERM])]),
    ]),
  ]
  return compile(calls, rules)
}

/** Calls that no rule decides are allowed. Those of another ABI, such as a 32-bit program's, are not. */
function compile(calls: SystemCalls, rules: Instruction[]): Buffer {
  const native = [load(CALL), ...when(AT_LEAST, FIRST_X32_CALL, [ENOSYS]), ...rules, ALLOW]
  const program = [load(ABI), ...when(EQUALS, calls.AUDIT_ARCH, native), ENOSYS]
  const bytes = Buffer.alloc(program.length * 8)
  for (const [index, [code, skipIfTrue, skipIfFalse, operand]] of program.entries()) {
    bytes.set([code, 0, skipIfTrue, skipIfFalse], index * 8)
    bytes.writeUInt32LE(operand, index * 8 + 4)
  }
  return bytes
}
