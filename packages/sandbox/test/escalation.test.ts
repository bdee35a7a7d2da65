import {
  approveEscalation,
  denialForModel,
  escalatePolicy,
  validateEscalationArgs,
  type SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import { expect, it, vi } from 'vitest'

const policy: SandboxPolicy = { mode: 'workspace-write', workspaceRoot: '/work' }
const asking = (permissions: string) => ({ permissions, justification: 'to install', subject: 'command' })
const answering = (outcome: string) => ({
  approver: { request: vi.fn(async () => outcome) },
  agent: {},
  toolName: 'bash',
})

it('asks nobody for what the call already has', async () => {
  const context = answering('rejected')
  expect(await escalatePolicy(policy, asking('workspace-write'), context)).toBe(policy)
  expect(context.approver.request).not.toHaveBeenCalled()
})

it('widens only what was approved', async () => {
  const context = answering('allowed-once')
  expect(await escalatePolicy(policy, asking('network'), context)).toEqual({ ...policy, network: 'on' })
  expect(await escalatePolicy(policy, asking('danger-full-access'), context)).toEqual({
    ...policy,
    mode: 'danger-full-access',
  })
})

it.each([
  ['rejected', /was rejected/],
  ['cancelled', /was cancelled/],
  ['unavailable', /nobody is there.*--network/],
  ['yes', /nobody is there/],
])('refuses when the answer is %s', async (outcome, message) => {
  await expect(escalatePolicy(policy, asking('network'), answering(outcome))).rejects.toThrow(message)
})

it('rejects malformed requests', async () => {
  expect(() => validateEscalationArgs('workspace-write', ' ')).toThrow(/needs a justification/)
  expect(() => validateEscalationArgs(undefined, 'why')).toThrow(/both or neither/)
  const same = { requestedMode: policy.mode, effectiveMode: policy.mode, justification: 'x', subject: 'command' }
  await expect(approveEscalation(same, answering('allowed-once'))).rejects.toThrow(/not a wider/)
  await expect(escalatePolicy(policy, asking('root'), answering('allowed-once'))).rejects.toThrow(/not a wider/)
})

it('tells the model the limit and how to ask for more', () => {
  expect(denialForModel({ limit: 'network' }, policy, 'command').split('\n')).toEqual([
    '[sandbox: network access denied under workspace-write mode]',
    expect.stringMatching(/only through the proxy.*--allow-host.*--network/),
    expect.stringMatching(/^\[sandbox: escalation available.*sandbox_permissions "network"/),
  ])
})
