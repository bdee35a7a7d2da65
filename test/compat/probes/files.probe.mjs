import { FsError } from '@deepseek-ai/dsh-fs'
import * as sandbox from '@deepseek-ai/dsh-sandbox'
import * as policy from '@deepseek-ai/dsh-sandbox-policy'
import * as shell from '@deepseek-ai/dsh-shell'
import * as approval from '@deepseek-ai/dsh-user-approval'
import { call, failure, keys, signal, startAgent, tool } from './support.mjs'

export const inject = ['fs', 'sandboxPolicy', 'approval', 'tools', 'agents', 'llm']

export async function probe(ctx, see) {
  await service(ctx.fs, see)
  await stockTools(ctx, see)
  await permissions(ctx, see)
}

async function service(fs, see) {
  const steady = (result) => ({ ...result, version: typeof result.version })
  const target = await fs.resolve('dir/a.txt')
  await see('target', [target, fs.processPath(target), fs.fileUrl(target), fs.sandboxMode])
  await see('absent', [await fs.stat(target), await failure(() => fs.readText(target))])
  await see('create', steady(await fs.writeText(target, 'one\n')))
  await see('edit', steady(await fs.editText(target, { oldString: 'one', newString: 'two', replaceAll: false })))
  await see('stat', steady(await fs.stat(target)))
  await see('list', (await fs.listDir(await fs.resolve('dir'))).map(steady))
  await see('failures', [
    await failure(() => fs.writeText(target, '', { kind: 'createIfAbsent' })),
    await failure(() => fs.writeText(target, '', { kind: 'replaceIfVersion', version: 'old' })),
    await failure(() => fs.editText(target, { oldString: 'absent', newString: '', replaceAll: false })),
    await failure(() => fs.readBytes(target, signal, 1)),
    await failure(() => fs.listDir(target)),
    await failure(() =>
      fs.writeText(target, '', undefined, signal, { mode: 'read-only', workspaceRoot: process.cwd() }),
    ),
    await failure(() => Promise.reject(new FsError('mine', 'FS_IO_ERROR'))),
  ])
  await see(
    'write under a policy made by hand',
    async () =>
      (await fs.writeText(target, 'x', undefined, signal, { mode: 'workspace-write', workspaceRoot: process.cwd() }))
        .operation,
  )
  await see('read in the harness home', async () => typeof (await fs.readText(await fs.resolve(import.meta.filename))))
}

async function stockTools(ctx, see) {
  const { agent } = await startAgent(ctx)
  const events = []
  ctx.on('fs/observed', (target, { kind }, exec) => void events.push(['observed', target.displayPath, kind, exec.name]))
  for (const event of ['write-intent', 'edit-intent'])
    ctx.on(`fs/${event}`, (_target, exec, next) => (events.push([event, exec.name]), next()), { prepend: true })
  const value = (name, args) => see(`value of ${name}`, async () => (await call(ctx, name, args, agent)).value)
  await value('write', { file_path: 'b.txt', content: 'one\n' })
  await value('edit', { file_path: 'b.txt', old_string: 'one', new_string: 'two' })
  await value('read', { file_path: 'b.txt' })
  await see('read of an absent file', (await call(ctx, 'read', { file_path: 'absent.txt' }, agent)).error.info)
  await see('events', events)
  await see(
    'edit of an unread file',
    (await call(ctx, 'edit', { file_path: 'dir/a.txt', old_string: 'x', new_string: 'y' }, agent)).error.info,
  )
  await see('write of a plugin that says so', async () => {
    const target = await ctx.fs.resolve('c.txt')
    const exec = { name: 'mine', agent }
    const intent = await ctx.waterfall('fs/write-intent', target, exec, () => undefined)
    const { version } = await ctx.fs.writeText(target, 'one', intent)
    ctx.emit('fs/observed', target, { kind: 'present', version }, exec)
    return [
      intent,
      (await call(ctx, 'edit', { file_path: 'c.txt', old_string: 'one', new_string: 'two' }, agent)).isError,
    ]
  })
  await value('glob', { pattern: 'b.*' })
  await value('grep', { pattern: 'two', include: 'b.txt' })
  await value('todo_write', { todos: [{ content: 'a', status: 'pending' }] })
  const bash = await call(ctx, 'bash', { command: 'echo out; echo err >&2; exit 3', description: 'd' }, agent)
  await see('content of bash', bash.content)
  await see('value of bash', [bash.value.kind, bash.value.exitCode, bash.value.stdout?.text, bash.value.timedOut])
  await see('parseExitStatus', () =>
    ['a\n[exit code: 3]', 'a\n[killed by signal: SIGKILL]', 'a'].map(shell.parseExitStatus),
  )
}

async function permissions(ctx, see) {
  const { agent, turn } = await startAgent(ctx)
  const { session } = agent
  const { mode, workspaceRoot, sessionId } = ctx.sandboxPolicy.resolve({ session })
  await see('policy', [mode, workspaceRoot, sessionId, ctx.sandboxPolicy.defaultMode, ctx.sandboxPolicy.workspaceRoot])
  await see('writableRoots', () =>
    ['read-only', 'workspace-write'].map((mode) =>
      sandbox.writableRoots({ mode, workspaceRoot }).includes(workspaceRoot),
    ),
  )
  await see('canonicalPath', () => [sandbox.canonicalPath('dir'), sandbox.canonicalPath('/absent/x')])
  await see('constants', [
    sandbox.ESCALATION_TARGETS,
    sandbox.WIDER_MODES['read-only'],
    sandbox.SANDBOX_UNAVAILABLE,
    policy.SANDBOX_MODES,
    approval.APPROVAL_POLICIES,
    sandbox.sandboxDenialMarker('read-only'),
  ])
  policy.setSandboxMode(session, 'read-only')
  await see('mode of a session', () => [
    ctx.sandboxPolicy.resolve({ session }).mode,
    ctx.sandboxPolicy.overrideOf(session),
    policy.effectiveSandboxMode(session.events),
    policy.effectiveSandboxMode([]),
  ])

  let asked
  ctx.on('approval/request', (request) => ((asked = request), 'allowed-once'))
  const escalate = (requestedMode, exec) =>
    sandbox.approveEscalation(
      { requestedMode, effectiveMode: 'read-only', justification: 'why', subject: 'operation' },
      { approver: ctx.approval, agent, toolName: exec.name, callId: exec.callId, signal: exec.signal },
    )
  ctx.tools.register(
    tool('widen', async (_args, exec) => (await see('escalation', () => escalate('workspace-write', exec)), 1)),
  )
  await turn(['widen', {}])
  await see('approval request', () =>
    ['agent', 'toolName', 'callId', 'reason', 'signal'].filter((key) => keys(asked).includes(key)),
  )
  await see('approval outcome', () => session.events.find(({ type }) => type === 'approval/decided').data.outcome)
  await see('approval outside a turn', () => ctx.approval.request({ agent, toolName: 'x' }).catch(() => 'rejects'))
  await see(
    'approval policy',
    () => (
      ctx.approval.setPolicy(agent, 'never'),
      [ctx.approval.overrideOf(session), approval.effectiveApprovalPolicy(session.events)]
    ),
  )
}
