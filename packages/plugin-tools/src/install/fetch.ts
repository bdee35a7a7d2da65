import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { errorMessage, HarnessError, isRecord, usageError } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { compileSources } from '../author/build.ts'
import { isBuiltByDsh, isPackageName, readPackage, type PackageManifest } from '../manifest.ts'
import { checkOut, gitFolderOf } from './git-folder.ts'
import { installWithoutUpstream, isUpstreamName } from './host-packages.ts'
import type { NpmOptions } from './npm.ts'

/** A package with all its dependencies, in a folder outside the profile. */
export interface FetchedPackage {
  readonly name: string
  readonly dir: string
  readonly manifest: PackageManifest
  /** What the profile's `dependencies` will say. */
  readonly source: string
}

export interface FetchOptions extends NpmOptions {
  /** The profiles that it is for. The first `.npmrc` among them applies. */
  readonly profileDirs: readonly string[]
  readonly userHome: string
  warn(message: string): void
}

/** Upstream is installed with these, so a plugin may call one an optional peer and still count on it. */
const UPSTREAM_LIBRARIES = ['chokidar', 'js-yaml', 'koffi', 'node-pty', 'sharp', 'turndown', 'ws']
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall']

/** @param project A folder of its own to work in. */
export async function fetchPackage(spec: string, project: string, given: FetchOptions): Promise<FetchedPackage> {
  const inGit = gitFolderOf(spec)
  if (inGit) {
    const folder = await checkOut(inGit, `${project}-repository`, given)
    return { ...(await fetchPackage(folder, project, given)), source: spec }
  }
  const options = { ...given, hostPackages: new Set(given.hostPackages) }
  const path = localPath(spec, options.userHome)
  const named = path ? undefined : /^@[^/]+\/[^@]+/.exec(spec.replace(/^.*npm:/, ''))?.[0]
  if (named && isUpstreamName(named)) options.hostPackages.add(named)
  refuseHostPackage(options, named)
  if (path && statSync(path).isDirectory()) refuseHostPackage(options, readPackage(path)?.name)
  if (path && isPackageName(spec) && statSync(path).isDirectory())
    options.warn(`"${spec}" is read as the folder ./${spec}. For the registry's package, write ${spec}@latest.`)
  mkdirSync(project, { recursive: true })
  if (path && spec.startsWith('link:')) return link(path, project)

  const npmrc = options.profileDirs.map((dir) => join(dir, '.npmrc')).find((file) => existsSync(file))
  if (npmrc) copyFileSync(npmrc, join(project, '.npmrc'))
  await installWithoutUpstream(project, path ? `file:${path}` : spec, options)
  const [name = '', saved = spec] = Object.entries(readPackage(project)?.dependencies ?? {})[0] ?? []
  const dir = join(project, 'node_modules', name)
  const manifest = checkedManifest(dir, spec)
  refuseHostPackage(options, manifest.name)

  await addPeers(project, dir, manifest, options)
  const packages = [dir, ...pruneHostPackages(dir, options)]
  const skipped = options.allowScripts ? [] : packages.filter(hasInstallScript).map((each) => readPackage(each)!.name)
  if (skipped.length > 0)
    options.warn(`The install scripts of ${skipped.join(', ')} were not run. If they are needed, add --allow-scripts.`)
  if (isBuiltByDsh(manifest) && existsSync(join(dir, 'src'))) compileSources(dir)
  checkEntryFile(dir, manifest, options)
  return { name, dir, manifest, source: path ? `file:${path}` : saved }
}

/** The file or folder that a spec names, if it is local. A package at hand beats a stranger's of the same name. */
function localPath(spec: string, userHome: string): string | undefined {
  const isArchive = /\.(?:tgz|tar|tar\.gz)$/.test(spec) && !spec.includes('://')
  if (!/^(?:file:|link:|[./~])/.test(spec) && !isArchive && !existsSync(join(spec, 'package.json'))) return undefined
  const path = spec.startsWith('file://')
    ? fileURLToPath(spec)
    : resolve(expandTilde(spec.replace(/^(?:file|link):/, ''), userHome))
  if (!existsSync(path)) throw usageError(`There is no file or folder ${path}.`)
  if (statSync(path).isDirectory() || spec.startsWith('link:')) checkedManifest(path, spec)
  else if (!isArchive) throw usageError(`${spec} is not a package. To load a single file, name it in a row of a patch.`)
  return path
}

function link(path: string, project: string): FetchedPackage {
  const manifest = checkedManifest(path, path)
  if (isBuiltByDsh(manifest)) compileSources(path)
  const dir = join(project, 'link')
  symlinkSync(path, dir, 'junction')
  return { name: manifest.name!, dir, manifest, source: `link:${path}` }
}

function checkedManifest(dir: string, spec: string): PackageManifest {
  const manifest = readPackage(dir)
  if (typeof manifest?.name !== 'string' || !isPackageName(manifest.name))
    throw new HarnessError(`${spec} is not a package: it needs a package.json with a valid name.`, 'INSTALL_FAILED')
  return manifest
}

function refuseHostPackage({ hostPackages }: NpmOptions, name: string | undefined): void {
  if (name === undefined || !hostPackages.has(name)) return
  const message = `${name} is a part of the harness, not a plugin to install. If Keel has it, a row can name it as it is.`
  throw new HarnessError(message, 'HOST_PACKAGE')
}

/** Installs the libraries that a plugin expects its host to have. Peers in the host's own scopes are never fetched. */
async function addPeers(project: string, dir: string, manifest: PackageManifest, options: FetchOptions): Promise<void> {
  const isPresent = (name: string): boolean =>
    [[dir], options.profileDirs].some((owners) =>
      owners.every((owner) => existsSync(join(owner, 'node_modules', name))),
    )
  const peers = Object.entries(manifest.peerDependencies ?? {}).filter(
    ([name]) =>
      isPackageName(name) &&
      !/^@(?:deepseek-ai|dsh-keel)\//.test(name) &&
      (!manifest.peerDependenciesMeta?.[name]?.optional || UPSTREAM_LIBRARIES.includes(name)) &&
      !isPresent(name),
  )
  for (const [name, range] of peers) {
    try {
      await installWithoutUpstream(project, `${name}@${range}`, options)
    } catch (error) {
      options.signal.throwIfAborted()
      options.warn(`${manifest.name} may not load without its peer ${name}. ${errorMessage(error)}`)
    }
  }
  for (const [name] of peers.filter(([name]) => existsSync(join(project, 'node_modules', name)) && !isPresent(name))) {
    const target = join(dir, 'node_modules', name)
    mkdirSync(dirname(target), { recursive: true })
    renameSync(join(project, 'node_modules', name), target)
  }
}

/** Removes stand-ins and bundled copies, so that neither hides the host's own. Returns the packages that are left. */
function pruneHostPackages(dir: string, options: NpmOptions): string[] {
  const modules = join(dir, 'node_modules')
  return packagesIn(modules).flatMap((name) => {
    const path = join(modules, name)
    if (!options.hostPackages.has(name)) return [path, ...pruneHostPackages(path, options)]
    rmSync(path, { recursive: true })
    return []
  })
}

/** The names of the packages in a `node_modules` folder. */
export function packagesIn(modules: string): string[] {
  const namesIn = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.name.startsWith('.') || entry.isFile() ? [] : entry.name,
    )
  return (existsSync(modules) ? namesIn(modules) : []).flatMap((name) =>
    name.startsWith('@') ? namesIn(join(modules, name)).map((inner) => `${name}/${inner}`) : name,
  )
}

function hasInstallScript(dir: string): boolean {
  const scripts = readPackage(dir)?.scripts
  return INSTALL_SCRIPTS.some((name) => scripts?.[name])
}

/** A package from git or a folder often lacks its build output, and would then break every boot of the profile. */
function checkEntryFile(dir: string, manifest: PackageManifest, { allowScripts }: NpmOptions): void {
  const entry = entryOf(manifest.exports) ?? manifest.main
  const variants = entry ? [entry, `${entry}.js`, entry.replace(/js$/, 'ts')] : []
  if (!entry || variants.some((file) => existsSync(join(dir, file)))) return
  const canBuild = !allowScripts && manifest.scripts?.prepare
  const remedy = canBuild
    ? 'Its `prepare` script may build it: add --allow-scripts if you trust it.'
    : 'Build it first.'
  throw new HarnessError(`${manifest.name} lacks its entry file ${entry}. ${remedy}`, 'INSTALL_FAILED')
}

function entryOf(exports: unknown): string | undefined {
  if (!isRecord(exports)) return typeof exports === 'string' ? exports : undefined
  return entryOf(exports['.'] ?? exports.node ?? exports.import ?? exports.default)
}
