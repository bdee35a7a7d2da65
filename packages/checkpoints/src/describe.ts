// The words for what an undo did, which the slash commands and the subcommands share.
import { relative, sep } from 'node:path'
import { count, isInside } from '@dsh-keel/dsh-common'
import type { History, Restored } from './history.ts'
import type { LeftAlone } from './turn-changes.ts'

const MAX_LISTED = 30
const VERBS = { created: 'brought back', changed: 'restored', deleted: 'removed' }

export const NOTHING = {
  undo: 'There are no file changes to undo.',
  redo: 'There is nothing to redo.',
  diff: 'No files were changed.',
}

/** A path as a person in `cwd` would write it. */
export function shownPath(cwd: string, file: string): string {
  if (!isInside(cwd, file)) return file
  return relative(cwd, file) ? relative(cwd, file) + (file.endsWith(sep) ? sep : '') : cwd
}

export function describeRestored(
  cwd: string,
  { direction, turn, files, conflicts, unsaved }: Restored,
  howToRedo = 'Redo returns them.',
): string[] {
  const [did, other] = direction === 'undo' ? ['Undid', howToRedo] : ['Redid', '']
  const heading =
    files.length > 0
      ? `${did} the changes of turn ${turn} to ${count(files.length, 'file')}. ${other}`.trim()
      : `No file of turn ${turn} was restored.`
  return [
    heading,
    ...listed(files.map(({ file, kind }) => `${VERBS[kind].padEnd(12)} ${shownPath(cwd, file)}`)),
    ...describeLeftAlone(cwd, 'Left alone:', conflicts),
    ...describeLeftAlone(cwd, 'Changed by the turn, but not saved and so not restored:', unsaved),
  ]
}

export function describeLeftAlone(cwd: string, heading: string, paths: readonly LeftAlone[]): string[] {
  if (paths.length === 0) return []
  // Every one is named, since the person has to see to these.
  return [heading, ...paths.map(({ file, reason }) => `  ${shownPath(cwd, file)} (${reason})`)]
}

export function listed(lines: readonly string[]): string[] {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : []
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `  ${line}`)
}

export function noticeForModel(cwd: string, restores: ReturnType<History['restoredSince']>): string {
  return restores
    .flatMap(({ turn, direction, files }) => [
      direction === 'undo'
        ? `The user has undone your changes of turn ${turn} to these files. Read a file again before you rely on it.`
        : `The user has brought back your changes of turn ${turn} to these files.`,
      ...listed(files.map((file) => shownPath(cwd, file))),
    ])
    .join('\n')
}
