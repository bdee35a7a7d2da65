import { readFileSync, statSync } from 'node:fs'
import { decodeSettings, errorMessage, HarnessError, isRecord } from '@dsh-keel/dsh-common'

const MAX_FILE_BYTES = 1024 * 1024

/** The lists under `permissions` in a `.claude/settings.json`. */
export interface Permissions {
  readonly deny: string[]
  readonly ask: string[]
  readonly allow: string[]
  readonly additionalDirectories: string[]
  /** The settings that Keel does not use, such as `hooks`. */
  readonly unused: string[]
}

const LISTS = ['deny', 'ask', 'allow', 'additionalDirectories'] as const

/** A repository can put a link to a pipe or a device in any file's place, so only a small regular file is read. */
export function readSetupFile(path: string): Buffer {
  const stats = statSync(path)
  if (stats.isFile() && stats.size <= MAX_FILE_BYTES) return readFileSync(path)
  throw new HarnessError(`${path} must be a regular file of at most 1 MiB.`, 'INVALID_CONFIG')
}

/** @throws HarnessError `INVALID_CONFIG`, since going on would ignore whatever the file denies. */
export function readPermissions(path: string): Permissions {
  const refuse = (problem: string): never => {
    throw new HarnessError(`${path}${problem} Its deny rules cannot be kept until that is mended.`, 'INVALID_CONFIG')
  }
  const { text, check } = decodeSettings(readSetupFile(path), path)
  let json: unknown
  try {
    json = text.trim() ? JSON.parse(text) : {}
  } catch (error) {
    // The parser's own message may quote a secret.
    const position = /position (\d+)/.exec(errorMessage(error))?.[1]
    const line = position ? `:${text.slice(0, Number(position)).split('\n').length}` : ''
    refuse(`${line} is not valid JSON. Look for a comment, a stray comma or a wrong quote.`)
  }
  const { permissions = {}, $schema: _schema, ...others } = isRecord(json) ? json : refuse(' must hold a JSON object.')
  const lists = isRecord(permissions) ? permissions : refuse(': "permissions" must be an object.')
  check(lists)
  const listOf = (key: (typeof LISTS)[number]): string[] => {
    const list: unknown[] = [lists[key] ?? []].flat()
    return list.every((each) => typeof each === 'string')
      ? list
      : refuse(`: "permissions.${key}" must be a list of strings.`)
  }
  const otherPermissions = Object.keys(lists).filter((key) => !(LISTS as readonly string[]).includes(key))
  return {
    deny: listOf('deny'),
    ask: listOf('ask'),
    allow: listOf('allow'),
    additionalDirectories: listOf('additionalDirectories'),
    unused: [...Object.keys(others), ...otherPermissions.map((key) => `permissions.${key}`)],
  }
}
