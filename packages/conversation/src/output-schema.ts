import { dereference, Validator, type Schema, type SchemaDraft } from '@cfworker/json-schema'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, didYouMean, errorMessage, HarnessError, isRecord } from '@dsh-keel/dsh-common'
import { textOf, type UserMessage } from '@dsh-keel/dsh-llm'
import { trackLastMessage } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-tools'
import { runNotice } from './messages.ts'

const MAX_RETRIES = 2
const MAX_LISTED_ERRORS = 8
const TYPES = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string']

/** Holds an agent's final answer to a JSON Schema. */
export class OutputSchema {
  readonly #text: string
  readonly #validator: Validator

  /** @throws HarnessError `INVALID_SCHEMA` */
  constructor(schema: unknown) {
    try {
      if (!isRecord(schema)) throw new Error('a JSON Schema must be an object')
      this.#text = JSON.stringify(schema)
      // The validator writes into the schema that it is given.
      this.#validator = new Validator(JSON.parse(this.#text) as Schema, draftOf(schema), false)
      checkSchema(JSON.parse(this.#text) as Schema)
    } catch (error) {
      throw new HarnessError(
        `The output schema cannot be used: ${errorMessage(error).split('\n')[0]}`,
        'INVALID_SCHEMA',
      )
    }
  }

  /** Tells the model about the schema, and sends an answer that breaks it back a bounded number of times, until stopped. */
  enforce(agent: Agent): () => void {
    const text = `Your final answer to this task must be one JSON value that fits this JSON Schema, and nothing else:\n${this.#text}`
    let rule: UserMessage | undefined
    const sentRule = trackLastMessage(({ id }) => id === rule?.id)
    /** Sends the rule unless the model has it, as it does until a compaction. */
    const remind = (): void => {
      if (sentRule(agent.session) || agent.inbox.nextStep.some(({ id }) => id === rule?.id)) return
      rule = runNotice(text)
      agent.inject(rule)
    }
    remind()
    // Only where another step follows anyway: a message in the inbox keeps the turn going.
    const stopReminding = agent.ctx.on('tools/result', remind)

    let retries = 0
    const stopChecking = agent.ctx.on('agent/turn-stopping', () => {
      // With more to read, such as a subagent's report, this was not the final answer.
      if (agent.inbox.nextStep.length > 0) return
      const answer = textOf(agent.session.latest('assistant/message')?.data.message.content ?? [])
      const { problem } = this.#check(answer)
      if (!problem || retries++ >= MAX_RETRIES) return
      remind()
      agent.steer(runNotice(`${problem}\nAnswer again with only the corrected JSON.`))
    })
    return () => {
      stopReminding()
      stopChecking()
    }
  }

  /** A valid answer, as JSON text without any code fence and as a value. */
  accept(answer: string): { text: string; value: unknown } {
    const { json, problem } = this.#check(answer)
    if (problem) throw new HarnessError(`Gave up after ${MAX_RETRIES + 1} answers. ${problem}`, 'INVALID_OUTPUT')
    return { text: json, value: JSON.parse(json) }
  }

  #check(answer: string): { json: string; problem?: string } {
    const json = (/^\s*```(?:json)?\s*\n(.*)\n\s*```\s*$/is.exec(answer)?.[1] ?? answer).trim()
    let value: unknown
    try {
      value = JSON.parse(json)
    } catch (error) {
      return { json, problem: `The answer is not valid JSON: ${errorMessage(error)}` }
    }
    const errors = this.#validator.validate(value).errors.slice(0, MAX_LISTED_ERRORS)
    const details = errors.map(({ instanceLocation, error }) => `${instanceLocation}: ${clip(error, 200)}`)
    return errors.length === 0
      ? { json }
      : { json, problem: `The answer does not fit the schema. ${details.join(' ')}` }
  }
}

/** The validator would meet these faults only in the final answer, when the work has been paid for. */
function checkSchema(root: Schema): void {
  const parts = dereference(root)
  for (const [uri, part] of Object.entries(parts)) {
    if (typeof part === 'boolean') continue
    const fault = (problem: string): Error => new Error(`at #${uri.split('#')[1] ?? ''}, ${problem}`)
    const { $ref, __absolute_ref__: target, type = [], pattern = '', patternProperties = {} } = part
    if ($ref !== undefined && parts[target ?? $ref] === undefined) throw fault(`$ref "${$ref}" is not in this file`)
    const unknown = [type].flat().find((name) => !TYPES.includes(name))
    if (unknown !== undefined) throw fault(`there is no type "${unknown}".${didYouMean(`${unknown}`, TYPES)}`)
    const notList = ['required', 'enum', 'allOf', 'anyOf', 'oneOf'].find((key) => !Array.isArray(part[key] ?? []))
    if (notList) throw fault(`"${notList}" must be a list`)
    for (const source of [pattern, ...Object.keys(patternProperties)]) RegExp(source, 'u')
  }
}

function draftOf({ $schema = '' }: Schema): SchemaDraft {
  if ($schema.includes('draft-04')) return '4'
  if (/draft-0[67]/.test($schema)) return '7'
  return $schema.includes('2019-09') ? '2019-09' : '2020-12'
}
