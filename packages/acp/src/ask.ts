// Puts approvals, the agent's questions and the trust of a project to the person at the editor.
import { randomUUID } from 'node:crypto'
import type {
  AgentContext,
  ElicitationPropertySchema,
  PermissionOption,
  RequestPermissionRequest,
  ToolCallContent,
} from '@agentclientprotocol/sdk'
import { untilAborted, type Places } from '@dsh-keel/dsh-common'
import type { ApprovalPrompt, PromptAnswer, UserAnswer, UserQuestion } from '@dsh-keel/dsh-conversation'
import { decideTrust } from '@dsh-keel/dsh-project/ask'
import { diffContent } from './calls.ts'
import { markdown, verbatim } from './content.ts'

/** The editor's side of one session. */
export interface Editor {
  readonly client: AgentContext
  readonly sessionId: string
  /** Whether it can show a form. */
  readonly hasForms: boolean
}

const ANSWER_LATER = 'I will answer in my next message. Ask me there, and end your turn.'

/** @param toolCallId The call that waits, if the editor knows of it. */
export async function askApproval(
  editor: Editor,
  { title, reason, escalation, command, diffs, fields, choices }: ApprovalPrompt,
  { toolCallId, cwd }: { toolCallId: string | undefined; cwd: string },
  signal: AbortSignal,
): Promise<PromptAnswer | undefined> {
  const details = [reason, escalation && `It asks for: ${escalation}`, ...fields.map((f) => `${f.name}: ${f.value}`)]
  const content = [...verbatim(command), ...diffContent(diffs, cwd), ...verbatim(details.filter(Boolean).join('\n'))]
  const options = choices.map(({ id, label }) => option(id, label, id === 'once' ? 'allow_once' : 'allow_always'))
  options.push(option('refuse', 'Refuse', 'reject_once'))
  const decision = await choose(editor, { toolCallId, title, content }, options, signal)
  return decision === undefined ? undefined : { decision }
}

export async function askQuestions(
  editor: Editor,
  questions: readonly UserQuestion[],
  signal: AbortSignal,
): Promise<PromptAnswer> {
  // A form has no room for a document, such as a plan.
  if (editor.hasForms && !questions.some(({ detail }) => detail))
    return { answers: await askInForm(editor, questions, signal) }
  // A permission request is the only other way to ask. It takes one choice and no text.
  const answers: UserAnswer[] = []
  for (const { id, question, detail, options = [] } of questions) {
    const details = options.flatMap(({ label, description }) => (description ? `${label}: ${description}` : []))
    const offered = options.map(({ label }, at) => option(String(at), label, 'allow_once'))
    offered.push(option('later', 'Answer in the chat', 'reject_once'))
    const [title = '', ...rest] = question.split('\n')
    const content = [...markdown(detail), ...verbatim([...rest, ...details].join('\n').trim())]
    const chosen = await choose(editor, { title, content }, offered, signal)
    const label = options[Number(chosen)]?.label
    answers.push({
      id,
      selected: label === undefined ? [] : [label],
      ...(chosen === 'later' && { custom: ANSWER_LATER }),
    })
  }
  return { answers }
}

/** Each question has a field for its options and one for words of the person's own. */
async function askInForm(
  { client, sessionId }: Editor,
  questions: readonly UserQuestion[],
  signal: AbortSignal,
): Promise<UserAnswer[]> {
  const properties: Record<string, ElicitationPropertySchema> = {}
  for (const [at, { question: title, options = [], multiSelect }] of questions.entries()) {
    const offered = options.map(({ label, description }) => ({ const: label, title: label, description }))
    if (offered.length > 0) {
      const field = multiSelect ? { type: 'array', items: { anyOf: offered } } : { type: 'string', oneOf: offered }
      properties[`choice${at}`] = { ...field, title }
    }
    properties[`text${at}`] = { type: 'string', title: offered.length > 0 ? 'Or in your own words' : title }
  }
  const message = questions.length === 1 ? questions[0]!.question : 'The agent has some questions.'
  const response = await client.request(
    'elicitation/create',
    { mode: 'form', sessionId, message, requestedSchema: { type: 'object', properties } },
    { cancellationSignal: signal },
  )
  const given = ((response.action === 'accept' && response.content) || {}) as Record<string, string | string[]>
  return questions.map(({ id }, at) => ({
    id,
    selected: [given[`choice${at}`] ?? []].flat(),
    ...(given[`text${at}`] && { custom: String(given[`text${at}`]) }),
  }))
}

/** Asks about each of the project's files that needs trust and has no answer. Resolves to whether any got it. */
export function askTrust(editor: Editor, places: Places, signal: AbortSignal): Promise<boolean> {
  const options = [
    option('trust', 'Trust it', 'allow_always'),
    option('later', 'Not now', 'reject_once'),
    option('decline', 'Do not trust it', 'reject_always'),
  ]
  return decideTrust(places, async (description) => {
    const call = { title: "Trust this project's set-up?", content: verbatim(description) }
    const chosen = await choose(editor, call, options, signal)
    return chosen === 'trust' ? true : chosen === 'decline' ? false : undefined
  })
}

function option(optionId: string, name: string, kind: PermissionOption['kind']): PermissionOption {
  return { optionId, name, kind }
}

/** A permission request is always about a tool call, so one that has none is shown as a call of its own. */
async function choose(
  { client, sessionId }: Editor,
  call: { toolCallId?: string; title: string; content: ToolCallContent[] },
  options: PermissionOption[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const isOwn = call.toolCallId === undefined
  const { toolCallId = randomUUID(), title } = call
  const toolCall = { ...call, toolCallId, ...(isOwn && { kind: 'other' as const }) }
  if (isOwn)
    await client.notify('session/update', { sessionId, update: { sessionUpdate: 'tool_call', toolCallId, title } })
  let chosen: PermissionOption | undefined
  try {
    const request: RequestPermissionRequest = { sessionId, toolCall, options }
    const asking = client.request('session/request_permission', request, { cancellationSignal: signal })
    const { outcome } = await untilAborted(asking, signal)
    chosen = options.find(({ optionId }) => outcome.outcome === 'selected' && optionId === outcome.optionId)
    return chosen?.optionId
  } finally {
    const status = chosen?.kind.startsWith('allow') ? 'completed' : 'failed'
    if (isOwn)
      await client.notify('session/update', {
        sessionId,
        update: { sessionUpdate: 'tool_call_update', toolCallId, status },
      })
  }
}
