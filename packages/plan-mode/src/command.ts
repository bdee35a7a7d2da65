import type { Agent } from '@dsh-keel/dsh-agent'
import type { CommandInvocation, CommandResult } from '@dsh-keel/dsh-commands'
import { createTextMessage } from '@dsh-keel/dsh-llm'

interface Switch {
  get(agent: Agent): { active: boolean; pending?: boolean }
  set(agent: Agent, active: boolean): unknown
}

/** `/plan` switches, `/plan on` and `/plan off` say which way, and `/plan TASK` turns it on and sends the task. */
export function planCommand(planMode: Switch, { agent, rawInput }: CommandInvocation): CommandResult {
  const argument = rawInput.trim()
  const { active, pending = active } = planMode.get(agent)
  const isOn = argument ? argument !== 'off' : !pending
  planMode.set(agent, isOn)
  if (!isOn) return { kind: 'success', text: 'Plan mode is off.' }
  if (argument && argument !== 'on') agent.steer(createTextMessage(argument, { kind: 'user' }))
  return { kind: 'success', text: 'Plan mode is on. The agent changes nothing until you accept its plan.' }
}
