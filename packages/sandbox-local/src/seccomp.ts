import { createHash } from 'node:crypto'
import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { exists } from '@dsh-keel/dsh-sandbox/paths'

/** System call numbers, and the tag of the ABI that they belong to. */
const ABIS: Partial<Record<string, { tag: number; clone: number; unshare: number; socket: number; keys: number[] }>> = {
  x64: { tag: 0xc000003e, clone: 56, unshare: 272, socket: 41, keys: [248, 249, 250] },
  arm64: { tag: 0xc00000b7, clone: 220, unshare: 97, socket: 198, keys: [217, 218, 219] },
}
const IO_URING_SETUP = 425
const CLONE3 = 435
const FIRST_X32_CALL = 0x40000000
const CLONE_NEWUSER = 0x10000000
const AF_VSOCK = 40

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number]

const [CALL, ABI, FIRST_ARGUMENT] = [0, 4, 16]
const [EQUALS, AT_LEAST, HAS_BITS] = [0x15, 0x35, 0x45]
const load = (offset: number): Instruction => [0x20, 0, 0, offset]
const when = (test: number, operand: number, then: Instruction[]): Instruction[] => [
  [test, 0, then.length, operand],
  ...then,
]
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000]
const EPERM: Instruction = [0x06, 0, 0, 0x00050001]
const ENOSYS: Instruction = [0x06, 0, 0, 0x00050026]

/**
 * A filter for what mounts and namespaces leave open, or nothing on an architecture that we have no numbers for:
 * new user namespaces (in which protected paths could stop being mount points), the kernel's key rings, and
 * sockets to a hypervisor. Container runtimes refuse the same calls, so programs expect it.
 */
function seccompFilter(): Buffer | undefined {
  const abi = ABIS[process.arch]
  if (!abi) return undefined
  const refuseArgument = (test: number, operand: number): Instruction[] => [
    load(FIRST_ARGUMENT),
    ...when(test, operand, [EPERM]),
    ALLOW,
  ]
  const native = [
    load(CALL),
    ...when(AT_LEAST, FIRST_X32_CALL, [ENOSYS]),
    // A filter cannot see the arguments of the first two. Libraries fall back to calls that it can see.
    ...[CLONE3, IO_URING_SETUP, ...abi.keys].flatMap((call) => when(EQUALS, call, [ENOSYS])),
    ...[abi.clone, abi.unshare].flatMap((call) => when(EQUALS, call, refuseArgument(HAS_BITS, CLONE_NEWUSER))),
    ...when(EQUALS, abi.socket, refuseArgument(EQUALS, AF_VSOCK)),
    ALLOW,
  ]
  const program = [load(ABI), ...when(EQUALS, abi.tag, native), ENOSYS]
  const bytes = Buffer.alloc(program.length * 8)
  for (const [index, [code, skipIfTrue, skipIfFalse, operand]] of program.entries()) {
    bytes.set([code, 0, skipIfTrue, skipIfFalse], index * 8)
    bytes.writeUInt32LE(operand, index * 8 + 4)
  }
  return bytes
}

let compiled: { filter: Buffer | undefined; name: string } | undefined

/** Saves the filter in a folder that commands cannot reach, under a name that changes with its content. */
export function seccompFilterFile(folder: string): string | undefined {
  if (!compiled) {
    const filter = seccompFilter()
    compiled = {
      filter,
      name: `seccomp-${createHash('sha256')
        .update(filter ?? '')
        .digest('hex')
        .slice(0, 16)}`,
    }
  }
  const { filter, name } = compiled
  if (!filter) return undefined
  const path = join(folder, name)
  if (!exists(path)) {
    writeFileSync(`${path}.${process.pid}`, filter, { mode: 0o600 })
    renameSync(`${path}.${process.pid}`, path)
  }
  return path
}
