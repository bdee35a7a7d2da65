// The files of a new plugin.
import { BUILD_SCRIPT } from '../manifest.ts'

export const FIRST_COMMANDS: readonly string[] = [
  `dsh --patch demo.patch.yml 'greet {"name":"world"}'`,
  'dsh plugin test',
  'dsh plugin check .',
]

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`

/** @param id The plugin's row, and its name in diagnostics. */
export function templateFiles(name: string, id: string, version: string): Record<string, string> {
  return {
    'package.json': json(manifest(name, version)),
    'tsconfig.json': json(TSCONFIG),
    'src/index.ts': plugin(id),
    'test/plugin.test.ts': TEST,
    'test/offline-model.ts': OFFLINE_MODEL,
    'cordis.patch.yml': `# The bundle: what \`dsh plugin add\` applies to a profile.\n- insert:\n    - { id: '${id}', name: '${name}' }\n`,
    'dev.patch.yml': `# The plugin from its sources, with your usual model.\n- insert:\n    - { id: '${id}', name: ./src/index.ts }\n`,
    'demo.patch.yml': demoPatch(id),
    'README.md': readme(name),
    '.gitignore': 'node_modules\nlib\n*.tgz\n',
  }
}

function manifest(name: string, version: string): object {
  const alias = (suffix: string): [string, string] => [
    `@deepseek-ai/dsh-${suffix}`,
    `npm:@dsh-keel/dsh-${suffix}@^${version}`,
  ]
  const kernel = { '@deepseek-ai/cordis': '^4.0.1', '@deepseek-ai/schemastery': '^3.18.1' }
  return {
    name,
    version: '0.1.0',
    description: 'A DSH plugin',
    keywords: ['dsh-plugin'],
    type: 'module',
    exports: { '.': './lib/index.js', './package.json': './package.json' },
    files: ['lib', 'src', 'cordis.patch.yml'],
    dsh: { bundle: { patch: './cordis.patch.yml' } },
    scripts: { test: 'dsh plugin test', typecheck: 'tsc', prepack: BUILD_SCRIPT },
    peerDependencies: { ...kernel, '@deepseek-ai/dsh-tools': '^0.1.0-rc.6' },
    devDependencies: {
      ...kernel,
      ...Object.fromEntries(['llm', 'tools'].map(alias)),
      '@dsh-keel/dsh': `^${version}`,
      '@dsh-keel/dsh-testkit': `^${version}`,
      '@types/node': '^20.19.0',
      typescript: '>=5.8',
    },
  }
}

const TSCONFIG = {
  compilerOptions: {
    target: 'es2023',
    module: 'nodenext',
    types: ['node'],
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    verbatimModuleSyntax: true,
    skipLibCheck: true,
  },
  include: ['src', 'test'],
}

const plugin = (id: string): string => `import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'
import Schema from '@deepseek-ai/schemastery'

export const name = '${id}'
export const inject = ['tools']

export interface Config {
  greeting: string
}

export const Config = Schema.object({ greeting: Schema.string().default('Hello') })

export function apply(ctx: Context, config: Config): void {
  ctx.tools.register(
    defineTool({
      name: 'greet',
      description: 'Greet someone by name.',
      parameters: { name: { type: 'string', required: true, description: 'Whom to greet' } },
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      execute: async (args) => \`\${config.greeting}, \${args.name}!\`,
    }),
  )
}
`

const TEST = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { callTool, mount, say } from '@dsh-keel/dsh-testkit'
import * as plugin from '../src/index.ts'

test('the model can greet someone', async (t) => {
  const app = await mount({
    plugins: [[plugin, { greeting: 'Hi' }]],
    model: [callTool('greet', { name: 'world' }, 'call-1'), say('Done.')],
  })
  t.after(app.dispose)

  await app.run('Greet the world')

  assert.deepEqual(app.results(), [{ callId: 'call-1', text: 'Hi, world!' }])
})
`

const OFFLINE_MODEL = `// Stands in for a model. It reads the task as TOOL JSON, makes that call and answers with its result.
import type { Context } from '@deepseek-ai/cordis'
import { textOf, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const name = 'offline-model'
export const inject = ['llm']

export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(['offline'], new ScriptedModel(answer))
}

function answer({ messages, tools = [] }: GenerateOptions): StreamChunk[] {
  const turn = messages.slice(messages.findLastIndex(({ source }) => source.kind === 'user'))
  const result = turn.flatMap(({ content }) => content).find((block) => block.type === 'tool-result')
  if (result) return say(textOf(result.content))

  const task = textOf(turn[0]?.content ?? [])
  const [, tool = '', args] = /^\\s*(\\S+)\\s*(\\{.*)?$/s.exec(task) ?? []
  if (tools.some(({ name }) => name === tool)) return callTool(tool, args ?? '{}', 'call-1')
  // Any other task tries the sample tool.
  return callTool('greet', { name: 'world' }, 'call-1')
}
`

const demoPatch = (id: string): string => `# The plugin from its sources, with a model that needs no key.
- insert:
    - { id: '${id}', name: ./src/index.ts }
    - { id: offline-model, name: ./test/offline-model.ts }
- id: agent-default-model
  config: { provider: offline, model: scripted }
`

const readme = (name: string): string => `# ${name}

A DSH plugin that adds the tool \`greet\`. Install it with \`dsh plugin add ${name}\`.

| Config | Default | Meaning |
|---|---|---|
| \`greeting\` | \`Hello\` | The word before the name |

## Develop

These need no install and no key:

\`\`\`sh
${FIRST_COMMANDS.join('\n')}
npm pack
\`\`\`

\`dsh --patch dev.patch.yml --watch\` chats with your usual model, and reloads the plugin when you save it.
\`npm install\` gives your editor and \`npm run typecheck\` the types.
`
