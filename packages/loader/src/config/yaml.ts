import { errorMessage } from '@dsh-keel/dsh-common'
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, stringify, type ScalarTag } from 'yaml'
import { displayPath, fail } from '../problems.ts'
import type { ParsedYaml } from './document.ts'
import { isExpression, type Expression } from './values.ts'

const JS_TAG: ScalarTag = {
  tag: 'tag:yaml.org,2002:js',
  identify: isExpression,
  resolve: (source): Expression => ({ __jsExpr: source }),
  stringify: ({ value }) => {
    const source = (value as Expression).__jsExpr
    return /^[\w(][^#:\n]*$/.test(source) ? source : JSON.stringify(source)
  },
}

const HINTS: Readonly<Record<string, string>> = {
  BAD_SCALAR_START: ' Put the value in quotes.',
  TAG_RESOLVE_FAILED: ' An expression is written `!!js text`, in quotes if it starts with [ or {.',
}

/** Causes that the parser's own message does not reveal, by what the line holds. */
const LINE_HINTS: readonly (readonly [RegExp, string])[] = [
  [/!!js [^"'].*: /, ' Put an expression that holds ": " in quotes.'],
  [/[\u00a0\u3000\uff1a]/, ' The line holds a no-break or full-width space or colon; retype it in ASCII.'],
  [/^```/, ' Remove the Markdown fence.'],
]

/** @throws BootError with the file and line of the first mistake. */
export function parseYaml(text: string, file: string): ParsedYaml {
  const counter = new LineCounter()
  const document = parseDocument(text, { customTags: [JS_TAG], lineCounter: counter, merge: true, prettyErrors: false })
  const lineAt = (offset: number): number => counter.linePos(offset).line
  const mistake = document.errors[0] ?? document.warnings[0]
  if (mistake) {
    // The parser often blames a tab's neighbour instead.
    const tab = /^ *\t\s*[^#\s]/m.exec(text)
    if (tab && Math.abs(lineAt(tab.index) - lineAt(mistake.pos[0])) <= 1) {
      fail(
        `${displayPath(file)}:${lineAt(tab.index)}`,
        'Invalid YAML: Tabs are not allowed as indentation. Indent with spaces.',
      )
    }
    const reason = mistake.code === 'MULTIPLE_DOCS' ? 'The file holds more than one document' : mistake.message
    const line = lineAt(mistake.pos[0])
    const hint =
      HINTS[mistake.code] ?? LINE_HINTS.find(([pattern]) => pattern.test(text.split('\n')[line - 1] ?? ''))?.[1]
    fail(`${displayPath(file)}:${line}`, `Invalid YAML: ${reason}.${hint ?? ''}`)
  }

  const lines: Record<string, number> = {}
  const record = (path: string, marker: unknown, node: unknown): void => {
    if (isNode(marker) && marker.range) lines[path] = lineAt(marker.range[0])
    if (isSeq(node)) node.items.forEach((item, index) => record(`${path}/${index}`, item, item))
    if (!isMap(node)) return
    for (const { key, value } of node.items) if (isScalar(key)) record(`${path}/${String(key.value)}`, key, value)
  }
  record('', document.contents, document.contents)

  try {
    return { value: JSON.parse(JSON.stringify(document.toJS(), keepNonFinite)), lines }
  } catch (error) {
    return fail(displayPath(file), `Invalid YAML: ${errorMessage(error).split('\n')[0]}.`)
  }
}

/** JSON would turn `.inf` into null. */
function keepNonFinite(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? { __jsExpr: String(value) } : value
}

export function printYaml(value: unknown): string {
  return stringify(value, { customTags: [JS_TAG], singleQuote: true, lineWidth: 120, aliasDuplicateObjects: false })
}
