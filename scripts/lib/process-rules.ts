import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseSync, Visitor } from 'oxc-parser'
import { codeFiles } from './imports.ts'
import { listPackages } from './workspace.ts'

const PLACES = 'Several hosts can share a process, so use placesOf(ctx).'
const HANDLERS = 'Only apps/cli may handle or change the process. Use ctx.effect, or the event launch/stopping.'

const CHILDREN = 'Start processes through ctx.subprocess, or @dsh-keel/dsh-subprocess/process.'

const RULES: readonly (readonly [RegExp, string])[] = [
  [/^(?:globalThis\.)?process\.(?:cwd|env)$|^(?:os\.)?homedir$/, PLACES],
  [/^(?:resolveDshHome|dshHomePath|defaultDshHome|expandHomePath|processPlaces)$/, PLACES],
  [/^(?:globalThis\.)?process\.(?:on|once|addListener|prependListener|chdir)$/, HANDLERS],
]

/** A comment that starts with this, on the line before or the same line, makes an exception. The reason follows it. */
const EXCEPTION = /\/\/ Uses the process: \S/

/** The CLI owns the process, and these files are where a host's places come from. */
const EXEMPT =
  /^apps\/cli\/|^packages\/common\/src\/home-paths\.ts$|^packages\/(?:common\/src\/host|host\/src)\/places\.ts$/

/** The first starts every process, and the second only watches for those that a plugin leaves running. */
const MAY_NAME_CHILD_PROCESS = /^packages\/(?:subprocess\/src\/child|plugin-tools\/src\/check\/resources)\.ts$/

/** One line for each place where a package takes a folder or variable from the process, or installs a handler on it. */
export function checkProcessUse(root: string): string[] {
  const files = listPackages(root).flatMap(({ path, dir }) =>
    codeFiles(dir).flatMap((file) => (file.startsWith('src/') ? `${path}/${file}` : [])),
  )
  return files.flatMap((file) => (EXEMPT.test(file) ? [] : breachesIn(file, readFileSync(join(root, file), 'utf8'))))
}

function breachesIn(file: string, text: string): string[] {
  const problems = new Set<string>()
  const judge = ({ start, end }: { start: number; end: number }): void => {
    const code = text.slice(start, end)
    const advice = RULES.find(([pattern]) => pattern.test(code))?.[1]
    if (!advice) return
    const line = text.slice(0, start).split('\n').length
    const nearby = text.split('\n').slice(Math.max(0, line - 2), line)
    if (!nearby.some((own) => EXCEPTION.test(own))) problems.add(`${file}:${line}: ${code}. ${advice}`)
  }
  const judgeLiteral = ({ start, value }: { start: number; value: unknown }): void => {
    if (value !== 'node:child_process' || MAY_NAME_CHILD_PROCESS.test(file)) return
    problems.add(`${file}:${text.slice(0, start).split('\n').length}: ${value}. ${CHILDREN}`)
  }
  new Visitor({ MemberExpression: judge, CallExpression: ({ callee }) => judge(callee), Literal: judgeLiteral }).visit(
    parseSync(file, text).program,
  )
  return [...problems]
}
