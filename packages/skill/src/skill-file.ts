import { isRecord } from '@dsh-keel/dsh-common'
import { splitFrontMatter } from './front-matter.ts'
import { isSkillName, type Skill } from './types.ts'

export type SkillFile = Pick<Skill, 'name' | 'description' | 'whenToUse' | 'invocation' | 'metadata' | 'content'>

const MISSPELT_FLAGS = {
  disableModelInvocation: 'disable-model-invocation',
  modelInvocable: 'disable-model-invocation',
  userInvocable: 'user-invocable',
}

/** The skill name that a file's name, or a word after a slash, stands for: `Fix_issue` and `fix:issue` give `fix-issue`. */
export function skillNameOf(words: string): string {
  return words.toLowerCase().replace(/[\s_:/.]+/g, '-')
}

/**
 * @param fileName Names a skill whose front matter does not.
 * @param isCommand A command is named by its file alone, and needs no front matter.
 * @throws an Error that says what is wrong with the file.
 */
export async function parseSkillFile(source: string, fileName: string, isCommand: boolean): Promise<SkillFile> {
  const { fields = isCommand ? {} : undefined, body } = await splitFrontMatter(source)
  if (!fields) throw new Error('it must start with front matter between two --- lines')

  const { whenToUse = fields.when_to_use, metadata } = fields
  const name = skillNameOf(!isCommand && typeof fields.name === 'string' ? fields.name.trim() : fileName)
  if (!isSkillName(name)) throw new Error('its name may have only the letters a to z, digits and hyphens')
  const description = fields.description ?? (isCommand ? body.split('\n', 1)[0]!.replace(/^#+ */, '') : undefined)
  if (typeof description !== 'string' || !description.trim()) throw new Error('its front matter needs a description')
  for (const [wrong, right] of Object.entries(MISSPELT_FLAGS)) {
    if (wrong in fields) throw new Error(`${wrong} is not a flag; use ${right}`)
  }
  return {
    name,
    description: description.trim(),
    ...(typeof whenToUse === 'string' && { whenToUse }),
    invocation: {
      // A command with no description of its own is meant for people.
      modelInvocable: fields.description !== undefined && !flag(fields, 'disable-model-invocation'),
      userInvocable: flag(fields, 'user-invocable') ?? true,
    },
    ...(isRecord(metadata) && { metadata }),
    content: body,
  }
}

function flag(fields: Record<string, unknown>, key: string): boolean | undefined {
  if (fields[key] === undefined) return undefined
  const word = String(fields[key]).toLowerCase()
  if (['true', 'yes', 'on', '1'].includes(word)) return true
  if (['false', 'no', 'off', '0'].includes(word)) return false
  throw new Error(`${key} must be true or false`)
}
