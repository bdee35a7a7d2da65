// Finds the package registries that a project uses, so that one question can cover them all.
import { isIP } from 'node:net'
import { join } from 'node:path'
import type { Places } from '@dsh-keel/dsh-common'
import { entriesOf, readSmallFile } from '@dsh-keel/dsh-sandbox/paths'
import { kindOfAddress } from './addresses.ts'
import { authorityOf, destinationOf, isSameDestination, type Destination } from './hosts.ts'

interface Ecosystem {
  readonly name: string
  /** A project uses the ecosystem if it has one of these files, at its top or one folder down. */
  readonly manifests: readonly string[]
  readonly defaults: readonly string[]
  /** Files that can name other registries: in the project, or in the user's home if they start with `~/`. */
  readonly files: readonly string[]
  /** Matches a line of such a file, or an environment variable as `NAME=value`, that names registries. */
  readonly setting: RegExp
}

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    name: 'npm',
    manifests: ['package.json'],
    defaults: ['registry.npmjs.org', 'registry.yarnpkg.com'],
    files: ['.npmrc', '.yarnrc', '.yarnrc.yml', '~/.npmrc', '~/.yarnrc', '~/.yarnrc.yml'],
    setting: /^\s*"?(?:npm_config_|@[\w.-]+:|npm|yarn_npm_)?registry(?:_?server)?"?[\s=:]/i,
  },
  {
    name: 'Python',
    manifests: ['pyproject.toml', 'requirements.txt', 'setup.py', 'Pipfile'],
    defaults: ['pypi.org', 'files.pythonhosted.org'],
    files: [
      'requirements.txt',
      'uv.toml',
      '~/.config/pip/pip.conf',
      '~/.pip/pip.conf',
      '/etc/pip.conf',
      '~/.config/uv/uv.toml',
    ],
    setting: /^\s*(?:(?:--|pip_|uv_)?(?:extra[-_])?index[-_]url|-i|uv_(?:default_)?index|url)[\s=:]/i,
  },
  {
    name: 'Go',
    manifests: ['go.mod'],
    defaults: ['proxy.golang.org', 'sum.golang.org'],
    files: ['~/.config/go/env', '~/Library/Application Support/go/env'],
    setting: /^GO(?:PROXY|SUMDB)=/,
  },
  {
    name: 'Cargo',
    manifests: ['Cargo.toml'],
    defaults: ['index.crates.io', 'static.crates.io'],
    files: ['.cargo/config.toml', '~/.cargo/config.toml'],
    setting: /^\s*(?:registry|index)\s*=\s*["']sparse\+/,
  },
  {
    name: 'Ruby',
    manifests: ['Gemfile'],
    defaults: ['rubygems.org', 'index.rubygems.org'],
    files: ['Gemfile'],
    setting: /^\s*source\s/,
  },
]

export interface Registry extends Destination {
  /** The ecosystem, and the file or variable that names the registry if it is not a default. */
  readonly source: string
}

/** The project's registries if `wanted` is a package registry, and otherwise none. */
export function registriesWith(wanted: Destination, workspace: string, places: Places): Registry[] {
  const folders = entriesOf(workspace).filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
  const roots = [workspace, ...folders.map(({ name }) => join(workspace, name))]
  const contents = roots.map((root) => ({ root, names: new Set(entriesOf(root).map(({ name }) => name)) }))
  const isWanted = (registry: Registry): boolean => isSameDestination(registry, wanted)

  const found = ECOSYSTEMS.flatMap((ecosystem) => {
    const projects = contents.filter(({ names }) => ecosystem.manifests.some((name) => names.has(name)))
    const registries = registriesOf(ecosystem, [workspace, ...projects.map(({ root }) => root)], places)
    return projects.length > 0 || registries.some(isWanted) ? registries : []
  })
  if (!found.some(isWanted)) return []
  return [...new Map(found.map((registry) => [authorityOf(registry), registry])).values()]
}

function registriesOf({ name, defaults, files, setting }: Ecosystem, roots: string[], places: Places): Registry[] {
  const paths = files.flatMap((file) =>
    file.startsWith('/')
      ? file
      : file.startsWith('~/')
        ? join(places.userHome, file.slice(2))
        : roots.map((root) => join(root, file)),
  )
  const texts = [
    ...Object.entries(places.env).map(([key, value]) => [`$${key}`, `${key}=${value}`] as const),
    ...[...new Set(paths)].map((path) => [path, readSmallFile(path) ?? ''] as const),
  ]
  const configured = texts.flatMap(([place, text]) =>
    text
      .split(/[\r\n]+/)
      .filter((line) => setting.test(line))
      .flatMap((line) => line.match(/https?:\/\/[^\s"',|]+/g) ?? [])
      .flatMap((spelt) => (URL.canParse(spelt) && destinationOf(new URL(spelt))) || [])
      .filter(({ host }) => !isIP(host) || kindOfAddress(host) !== 'link-local')
      .map((destination) => ({ ...destination, source: `${name}, from ${place}` })),
  )
  return [...configured, ...defaults.map((host) => ({ host, port: 443, source: name }))]
}
