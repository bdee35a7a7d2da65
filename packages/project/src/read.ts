import { readFileSync, statSync } from 'node:fs'
import { decodeSettings, errorMessage, HarnessError, isRecord, parseSettingsJson } from '@dsh-keel/dsh-common'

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
    throw new HarnessError(`${problem} Its deny rules cannot be kept until that is mended.`, 'INVALID_CONFIG')
  }
  const { text, check } = decodeSettings(readSetupFile(path), path)
  let json: unknown
  try {
    json = text.trim() ? parseSettingsJson(text, path) : {}
  } catch (error) {
    refuse(errorMessage(error))
  }
  const {
    permissions = {},
    $schema: _schema,
    ...others
  } = isRecord(json) ? json : refuse(`${path} must hold a JSON object.`)
  const lists = isRecord(permissions) ? permissions : refuse(`${path}: "permissions" must be an object.`)
  check(lists)
  const listOf = (key: (typeof LISTS)[number]): string[] => {
    const list: unknown[] = [lists[key] ?? []].flat()
    return list.every((each) => typeof each === 'string')
      ? list
      : refuse(`${path}: "permissions.${key}" must be a list of strings.`)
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
