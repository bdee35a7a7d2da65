import { readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { codeFiles, importsOf, isWorker, type Import } from './imports.ts'
import { LAYERS } from './layers.ts'
import { listPackages, type Package } from './workspace.ts'

/** It is published as a bundle, so its sources may import dev dependencies. */
const CLI = 'apps/cli'
/** The CLI's build offers plugins every dev dependency in these scopes, whether or not the CLI imports it. */
const OFFERED_TO_PLUGINS = /^@(?:dsh-keel|deepseek-ai)\//

const LAYER_NAMES = Object.keys(LAYERS)
const layerOf = ({ path }: Package): number => LAYER_NAMES.findIndex((name) => LAYERS[name]!.includes(basename(path)))
const packageOf = (specifier: string): string => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')
const runtimeNeeds = ({ manifest }: Package): string[] =>
  Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
const devNeeds = ({ manifest }: Package): string[] => Object.keys(manifest.devDependencies ?? {})

/** One line for each breach of the rules under "Imports" in CONTRIBUTING.md. */
export function checkImports(root: string): string[] {
  const packages = listPackages(root)
  const byName = new Map(packages.map((pkg) => [pkg.manifest.name, pkg]))
  const problems = packages.flatMap((pkg) => {
    const files = codeFiles(pkg.dir)
    const imports = files.filter((file) => !file.startsWith('test/')).flatMap((file) => importsOf(pkg.dir, file))
    return [
      ...(layerOf(pkg) < 0 ? [`${pkg.path}: is in no layer. Add it to scripts/lib/layers.ts.`] : []),
      ...imports.flatMap((entry) => {
        const problem = judgeImport(pkg, entry, byName)
        return problem ? [`${pkg.path}/${entry.file}:${entry.line}: ${problem}`] : []
      }),
      ...unusedNeeds(pkg, files, imports, packages).map((name) => `${pkg.path}/package.json: ${name} is not used.`),
    ]
  })
  return [...problems, ...findCycles(byName)]
}

function judgeImport(pkg: Package, { file, specifier }: Import, byName: Map<string, Package>): string | undefined {
  if (specifier.startsWith('.')) {
    return join(dirname(file), specifier).startsWith('..') ? `${specifier} is outside the package.` : undefined
  }
  const name = packageOf(specifier)
  if (isBuiltin(specifier) || specifier.includes(':') || name === pkg.manifest.name) return undefined

  const isShipped = (file.startsWith('src/') || isWorker(file)) && pkg.path !== CLI
  if (!runtimeNeeds(pkg).includes(name) && (isShipped || !devNeeds(pkg).includes(name))) {
    return `${name} is not in the package's ${isShipped ? 'dependencies or peers' : 'package.json'}.`
  }
  const target = byName.get(name)
  if (!target || layerOf(pkg) < 0 || layerOf(target) <= layerOf(pkg)) return undefined
  return `${name} is in a higher layer (${LAYER_NAMES[layerOf(target)]}, above ${LAYER_NAMES[layerOf(pkg)]}).`
}

function unusedNeeds(pkg: Package, files: string[], imports: Import[], packages: Package[]): string[] {
  // Tests also run dev dependencies as programs, so for those a mention will do.
  const texts = [
    ...files.map((file) => readFileSync(join(pkg.dir, file), 'utf8')),
    JSON.stringify(pkg.manifest.scripts),
  ]
  const isMentioned = (name: string): boolean => texts.some((text) => text?.includes(name.split('/').at(-1)!))
  if (pkg.path === CLI) {
    const bundledNeeds = packages.filter((other) => other !== pkg).flatMap(runtimeNeeds)
    return [
      ...runtimeNeeds(pkg).filter((name) => !bundledNeeds.includes(name) && !isMentioned(name)),
      ...devNeeds(pkg).filter((name) => !OFFERED_TO_PLUGINS.test(name) && !isMentioned(name)),
    ]
  }
  const used = imports
    .filter(({ file }) => file.startsWith('src/') || isWorker(file))
    .map(({ specifier }) => packageOf(specifier))
  // A library's types are shipped when our declaration files name them.
  const isUsed = (name: string): boolean => used.includes(name.replace(/^@types\//, ''))
  return [...runtimeNeeds(pkg).filter((name) => !isUsed(name)), ...devNeeds(pkg).filter((n) => !isMentioned(n))]
}

/** Manifests are enough here, because every import is declared. Cycles among files are oxlint's job. */
function findCycles(byName: Map<string, Package>): string[] {
  const cycles: string[] = []
  const finished = new Set<Package>()
  const visit = (pkg: Package, trail: Package[]): void => {
    if (trail.includes(pkg)) {
      cycles.push(`Cycle: ${[...trail.slice(trail.indexOf(pkg)), pkg].map(({ path }) => path).join(' -> ')}`)
    } else if (!finished.has(pkg)) {
      const needs = [...runtimeNeeds(pkg), ...devNeeds(pkg)].flatMap((name) => byName.get(name) ?? [])
      for (const next of needs) visit(next, [...trail, pkg])
      finished.add(pkg)
    }
  }
  for (const pkg of byName.values()) visit(pkg, [])
  return cycles
}
