import { isRecord } from '@dsh-keel/dsh-common'
import { isSkillName, type Skill } from './types.ts'

export type SkillFile = Pick<Skill, 'name' | 'description' | 'whenToUse' | 'invocation' | 'metadata' | 'content'>

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s
const MISSPELT_FLAGS = {
  disableModelInvocation: 'disable-model-invocation',
  modelInvocable: 'disable-model-invocation',
  userInvocable: 'user-invocable',
}

/** @throws an Error that says what is wrong with the file. */
export async function parseSkillFile(source: string): Promise<SkillFile> {
  const text = source.replace(/\r\n?/g, '\n')
  const match = FRONT_MATTER.exec(text)
  if (!match) throw new Error('it must start with front matter between two --- lines')
  const { parse } = await import('yaml')
  // The newline stands for the opening ---, so that errors give the file's own line numbers.
  const fields: unknown = parse(`\n${match[1]}`, { logLevel: 'error' })
  if (!isRecord(fields)) throw new Error('its front matter must hold name and description')

  const { name, description, whenToUse, metadata } = fields
  if (!isSkillName(name)) throw new Error('its front matter needs a name in lowercase kebab-case')
  if (typeof description !== 'string' || !description.trim()) throw new Error('its front matter needs a description')
  for (const [wrong, right] of Object.entries(MISSPELT_FLAGS)) {
    if (wrong in fields) throw new Error(`${wrong} is not a flag; use ${right}`)
  }
  return {
    name,
    description: description.trim(),
    ...(typeof whenToUse === 'string' && { whenToUse }),
    invocation: {
      modelInvocable: !flag(fields, 'disable-model-invocation'),
      userInvocable: flag(fields, 'user-invocable') ?? true,
    },
    ...(isRecord(metadata) && { metadata }),
    content: text.slice(match[0].length).trim(),
  }
}

function flag(fields: Record<string, unknown>, key: string): boolean | undefined {
  if (fields[key] === undefined) return undefined
  const word = String(fields[key]).toLowerCase()
  if (['true', 'yes', 'on', '1'].includes(word)) return true
  if (['false', 'no', 'off', '0'].includes(word)) return false
  throw new Error(`${key} must be true or false`)
}
