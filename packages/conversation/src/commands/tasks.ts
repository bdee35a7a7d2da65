// The commands that give the agent a ready-made task.
import { createTextMessage } from '@dsh-keel/dsh-llm'
import type { BuiltIn } from './types.ts'

export const init: BuiltIn = task(
  { name: 'init', description: 'Have the agent write or improve AGENTS.md', input: { hint: '[wishes]' } },
  (wishes) =>
    'Write an AGENTS.md for this project, or improve the AGENTS.md or CLAUDE.md that it has. First read the README, the ' +
    'build files, the CI set-up and some of the code. Put in only what an agent new to it needs and could not guess: the ' +
    'commands to build, to lint and to run one test, how the code is laid out, and its conventions. Run the commands to ' +
    `check them, and keep the file short.${wishes && `\n\n${wishes}`}`,
)

export const review: BuiltIn = task(
  { name: 'review', description: 'Have the agent review the current changes', input: { hint: '[what to review]' } },
  (subject) =>
    `${subject ? `Review this: ${subject}` : 'Review the uncommitted changes, new files included. If there are none, review this branch against the default one.'}\n\n` +
    'Change no file. Read the code around each change, and look for bugs, security holes, broken callers and missing ' +
    'tests. List the findings, worst first, each with its file and line, what goes wrong and when, and a fix. Leave out ' +
    'matters of taste. If you find nothing, say so.',
)

function task(descriptor: Omit<BuiltIn, 'run'>, promptFor: (argument: string) => string): BuiltIn {
  return {
    ...descriptor,
    skillWins: true,
    run({ chat }, argument) {
      chat.agent.followup(createTextMessage(promptFor(argument), { kind: 'user' }))
      return {}
    },
  }
}
