export { compose, makeRows, type ComposeOptions, type Composition } from './config/compose.ts'
export { readText, type ParsedYaml } from './config/document.ts'
export { dumpRows } from './config/dump.ts'
export {
  bundlePatchFile,
  createProfile,
  listProfiles,
  openProfile,
  profileDir,
  type Profile,
} from './config/profile.ts'
export { readManifest, type Manifest, type Role } from './config/manifest.ts'
export { allRows, findRow, isFrontEnd, isPolicyRow, labelOf, type Overlay, type Row } from './config/rows.ts'
export { statOf } from './files.ts'
export type { Installation } from './installation.ts'
export { Importer, type ImportedModule } from './modules/importer.ts'
export { canonicalName } from './modules/table.ts'
export { compileTypeScript } from './modules/typescript.ts'
export { BootError, describeProblem, displayPath, isError, shortenPaths, type Problem } from './problems.ts'
export { throwSite } from './tree/diagnose.ts'
export { pluginOf } from './tree/entry.ts'
export { reload, type ReloadOptions } from './tree/reload.ts'
export { Tree, type LoaderService, type TreeOptions } from './tree/tree.ts'
