import { execFile } from 'node:child_process'
import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import * as network from '@dsh-keel/dsh-network'
import { probeSandbox, type ProbeResult } from '@dsh-keel/dsh-sandbox-local/probes'
import { expect, it } from 'vitest'
import { available, mountShell, scratch, type ShellOptions } from '../../bash-sandbox/test/support.ts'
import { systemCalls } from '../src/syscalls.ts'

for (const backend of ['bubblewrap', 'landlock'] as const) {
  const usable = await available(backend)
  const unenforced =
    backend === 'landlock' ? ['protected-paths', 'git', 'mixed-files', 'own-tmp', 'session-loopback', 'processes'] : []
  const broken = (results: ProbeResult[]) => results.filter(({ holds }) => !holds)

  it.runIf(usable)(`${backend} enforces what it declares, and nothing else`, async () => {
    const { ctx } = await mountShell(scratch().workspace, { sandbox: { backend } })
    await ctx.plugin(network, {})
    const { name, enforces } = await ctx.sandbox.describe(ctx.sandboxPolicy.resolve())
    const results = await probeSandbox(ctx.shell)

    expect(name).toBe(backend)
    expect(results.filter(({ guarantee, holds }) => holds !== enforces.includes(guarantee))).toEqual([])
    expect(broken(results).map(({ guarantee }) => guarantee)).toEqual(unenforced)
  })

  // Root and an ordinary user are confined in different ways. Run by an ordinary user, the test above is this one.
  it.runIf(usable && process.getuid?.() === 0)(`${backend} holds for an ordinary user`, async () => {
    const results = await asOrdinaryUser(scratch(), { sandbox: { backend } }, '')
    expect(broken(results)).toMatchObject(unenforced.map((guarantee) => ({ guarantee })))
  })
}

it.runIf(process.getuid?.() === 0 && (await available('bubblewrap')))(
  'the launcher mounts for an ordinary user, and leaves commands no capability',
  async () => {
    const folders = scratch()
    const readOnlyPaths = Array.from({ length: 60 }, (_, index) => folders.write(`work/${index}/file`, 'kept\n'))
    const command = 'echo x > 59/file; mv 59 moved; cat 59/file; grep -E "Cap(Prm|Amb)" /proc/self/status | cut -f2'
    const { stdout } = await asOrdinaryUser(folders, { policy: { readOnlyPaths } }, command)
    expect(stdout.text).toMatch(/^kept\n0+\n0+\n$/)
  },
)

it.runIf(process.getuid?.() === 0 && (await available('landlock')))(
  'a container that refuses namespaces and pidfd_getfd still has a closed network and working servers',
  async () => {
    const { unshare, clone, clone3, pidfd_getfd, prctl, seccomp } = systemCalls()!
    // As Docker's default profile does: pidfd_getfd and unshare fail, and so does a clone with a namespace flag.
    const filter = `0x20,0,0,0, 0x15,5,0,${pidfd_getfd}, 0x15,4,0,${unshare}, 0x15,4,0,${clone3}, 0x15,0,4,${clone},
      0x20,0,0,16, 0x45,0,2,0x7e020000, 6,0,0,0x50001, 6,0,0,0x50026, 6,0,0,0x7fff0000`
    const container = `my $filter = pack '(SCCL)*', ${filter}; my $program = pack 'S x6 P', 10, $filter;
      syscall ${prctl}, 38, 1, 0, 0, 0; syscall(${seccomp}, 1, 0, $program) == 0 or die $!; exec @ARGV`
    const results: ProbeResult[] = await asOrdinaryUser(scratch(), {}, '', ['perl', '-e', container])
    expect(results.filter(({ holds }) => holds).map(({ guarantee }) => guarantee)).toEqual([
      'writes',
      'credentials',
      'private-temp',
      'caches',
      'network',
      'allowed-hosts',
      'unix-sockets',
    ])
    expect(results.find(({ guarantee }) => guarantee === 'session-loopback')?.failures).not.toContainEqual(
      expect.stringMatching(/could not listen|next command/),
    )
  },
)

/** Runs a command, or the probes if it is empty, in a process of another user. */
async function asOrdinaryUser(
  { root, workspace, host }: ReturnType<typeof scratch>,
  options: ShellOptions,
  command: string,
  prefix: string[] = [],
) {
  const node = join(root, 'node')
  // The user may have no way to reach root's own copy of Node.
  copyFileSync(process.execPath, node)
  host('chown -R 12345:12345 ..')
  const script = join(import.meta.dirname, '../../bash-sandbox/test/run-command.ts')
  const words = [script, workspace, JSON.stringify(options), command, '12345']
  const [program, ...args] = [...prefix, node, '--conditions=keel-source', '--import=tsx', ...words]
  const { stdout } = await promisify(execFile)(program!, args, { env: { ...process.env, TMPDIR: root } })
  return JSON.parse(stdout)
}
