// The real servers, found in the project and run in the real sandbox.
import { expect, it } from 'vitest'
import { install, start } from './support.ts'

const TYPESCRIPT = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es2020"], "types": [] } }',
  'shape.ts': [
    'export interface Shape { area(): number }',
    'export class Square implements Shape { area() { return 4 } }',
    '/** Adds up the areas. */',
    'export function total(shapes: Shape[]) { return shapes.length }',
    '',
  ].join('\n'),
  // A byte order mark, CRLF, wide characters, and an error that was there before.
  'my app/主.ts':
    '\uFEFFimport { Square, total } from "../shape"\r\nconst old: string = 1\r\nconst 和 = ["😀", total([new Square()])]\r\n',
}
const MAIN = 'my app/主.ts'

it.each(['TypeScript 7', 'typescript-language-server'])(
  'navigates and checks edits with %s',
  { timeout: 120_000 },
  async (server) => {
    const app = await start({ files: TYPESCRIPT })
    install(app.cwd, server)
    const definition = 'shape.ts:4:17: export function total(shapes: Shape[]) { return shapes.length }'
    expect(await app.lsp('goToDefinition', MAIN, 3, 'total')).toBe(definition)
    expect(await app.lsp('goToDefinition', MAIN, 1, 18)).toBe(definition)
    expect((await app.lsp('findReferences', 'shape.ts', 4, 'total')).match(/^.*?:\d+:\d+/gm)).toEqual([
      `${MAIN}:1:18`,
      `${MAIN}:3:18`,
      'shape.ts:4:17',
    ])
    expect(await app.lsp('goToImplementation', 'shape.ts', 1, 'Shape')).toContain('shape.ts:2:14: export class Square')
    expect(await app.lsp('hover', MAIN, 3, 'total')).toMatch(/total\(shapes: Shape\[\]\): number.*Adds up the areas/s)

    expect(await app.edit(MAIN, 'const old', '// The old error moves down.\nconst old')).toBe('')
    expect(await app.edit(MAIN, '[new Square()]', 'true')).toBe(
      `[diagnostics: the change to ${MAIN} introduced 1 error]\n${MAIN}:4:24: Argument of type 'boolean' is not assignable to parameter of type 'Shape[]'.`,
    )
    expect(await app.edit(MAIN, 'true', '[]')).toBe('')
    expect(await app.edit('shape.ts', 'shapes: Shape[]', 'shapes: Shape[], scale: number')).toContain(
      `${MAIN}:4:18: Expected 2 arguments`,
    )

    await app.bash('echo "export const made = 1" > made.ts')
    const written = await app.ask('write', {
      file_path: 'new.ts',
      content: 'import { made } from "./made"\nmade.trim()\n',
    })
    expect(written.text).toMatch(/introduced 1 error\]\nnew.ts:2:6: Property 'trim' does not exist/)
  },
)

it('navigates and checks edits with pyright', { timeout: 120_000 }, async () => {
  const files = {
    'shapes.py': 'def total(sizes: list[int]) -> int:\n    """Adds up the sizes."""\n    return sum(sizes)\n',
    'main.py': 'from shapes import total\nold: str = 1\nprint(total([1]))\n',
  }
  const app = await start({ files })
  install(app.cwd, 'pyright')
  expect(await app.lsp('findReferences', 'shapes.py', 1, 'total')).toMatch(
    /^main.py:1:20: .*\nmain.py:3:7: .*\nshapes.py:1:5: /,
  )
  expect(await app.lsp('goToDefinition', 'main.py', 3, 'total')).toBe(
    'shapes.py:1:5: def total(sizes: list[int]) -> int:',
  )
  expect(await app.lsp('hover', 'main.py', 3, 'total')).toContain('Adds up the sizes.')
  expect(await app.lsp('goToImplementation', 'main.py', 3, 'total')).toContain('does not support')

  expect(await app.edit('main.py', 'print(', 'prnt(')).toBe(
    '[diagnostics: the change to main.py introduced 1 error]\nmain.py:3:1: "prnt" is not defined',
  )
  await app.bash('echo "made = 1" > made.py')
  expect(await app.edit('main.py', 'prnt(', 'from made import made\nprint(made, ')).toBe('')
  await app.bash('echo "from shapes import total" > other.py')
  expect(await app.lsp('findReferences', 'shapes.py', 1, 'total')).toContain('other.py:1:20')
})
