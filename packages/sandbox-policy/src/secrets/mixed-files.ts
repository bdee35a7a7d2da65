import { basename, dirname, join, resolve } from 'node:path'
import type { Places } from '@dsh-keel/dsh-common'
import * as formats from './formats.ts'

/** A file that mixes settings with secrets. */
export interface MixedFile {
  readonly path: string
  clean(text: string): string
  /** The variables that send its program to a copy, for a back end that cannot put the copy in its place. */
  pointTo?(copy: string): Record<string, string>
}

interface Kind extends Omit<MixedFile, 'path'> {
  /** Paths in the home folder. `$NAME` stands for a variable that moves the file. */
  readonly paths: string
}

const settings = formats.settingsWithoutSecrets
const variable = (name: string) => (copy: string) => ({ [name]: copy })

const KINDS: readonly Kind[] = [
  {
    paths: '.npmrc $NPM_CONFIG_USERCONFIG $npm_config_userconfig',
    clean: settings,
    pointTo: variable('npm_config_userconfig'),
  },
  { paths: '.config/pnpm/rc .yarnrc .yarnrc.yml .bunfig.toml .config/.bunfig.toml .pypirc .gemrc', clean: settings },
  {
    paths: '.pip/pip.conf .config/pip/pip.conf $PIP_CONFIG_FILE',
    clean: settings,
    pointTo: variable('PIP_CONFIG_FILE'),
  },
  { paths: '.config/uv/uv.toml $UV_CONFIG_FILE', clean: settings, pointTo: variable('UV_CONFIG_FILE') },
  { paths: '.condarc $CONDARC', clean: settings, pointTo: variable('CONDARC') },
  { paths: '.config/go/env $GOENV', clean: settings, pointTo: variable('GOENV') },
  { paths: '.cargo/config .cargo/config.toml $CARGO_HOME/config $CARGO_HOME/config.toml', clean: settings },
  { paths: '.config/pypoetry/config.toml .terraformrc .wgetrc /etc/pip.conf /etc/npmrc', clean: settings },
  { paths: '.bundle/config', clean: formats.bundlerWithoutSecrets, pointTo: variable('BUNDLE_USER_CONFIG') },
  { paths: '.gradle/gradle.properties $GRADLE_USER_HOME/gradle.properties', clean: formats.gradleWithoutSecrets },
  { paths: '.m2/settings.xml', clean: formats.xmlWithoutSecrets, pointTo: (copy) => ({ MAVEN_ARGS: `-s ${copy}` }) },
  { paths: '.nuget/NuGet/NuGet.Config .config/NuGet/NuGet.Config', clean: formats.xmlWithoutSecrets },
  { paths: '.config/composer/config.json .composer/config.json', clean: formats.jsonWithoutSecrets },
  {
    paths: '.docker/config.json $DOCKER_CONFIG/config.json',
    clean: formats.jsonWithoutSecrets,
    pointTo: (copy) => ({ DOCKER_CONFIG: dirname(copy) }),
  },
  {
    paths: '.config/git/config .gitconfig $GIT_CONFIG_GLOBAL',
    clean: formats.gitConfigWithoutSecrets,
    pointTo: variable('GIT_CONFIG_GLOBAL'),
  },
]

/** Where the user's mixed files would be. They need not exist. */
export function usersMixedFiles({ userHome, env }: Places): MixedFile[] {
  return KINDS.flatMap(({ paths, ...kind }) =>
    paths.split(' ').flatMap((written) => {
      const [, name, rest = ''] = /^\$(\w+)(.*)/.exec(written) ?? []
      const moved =
        written.startsWith('.config/') && env.XDG_CONFIG_HOME ? [join(env.XDG_CONFIG_HOME, written.slice(8))] : []
      const found = name === undefined ? [written, ...moved] : env[name] ? [env[name] + rest] : []
      return found.map((path) => ({ ...kind, path: resolve(userHome, path) }))
    }),
  )
}

/** Whether a file of this name, in a project, may hold a secret among its settings. */
export function isMixedName(name: string): boolean {
  return name.startsWith('.env') || name === '.npmrc' || name === '.yarnrc.yml'
}

/** A project's file whose name passes `isMixedName`. A `.env` file loses only the keys that Keel itself reads. */
export function projectMixedFile(path: string, keyNames: ReadonlySet<string>): MixedFile {
  if (!basename(path).startsWith('.env')) return { path, clean: settings }
  const isTemplate = /\.(?:example|sample|template|dist|defaults)$/.test(path)
  return { path, clean: (text) => formats.envWithoutKeys(text, keyNames, isTemplate) }
}
