import { didYouMean, nearestName } from '@dsh-keel/dsh-common'
import type { Problem } from '../problems.ts'
import { isUpstreamBrowserRow, isUpstreamOnlyRow } from '../upstream.ts'
import type { Document } from './document.ts'
import { allRows, findRow, isPolicyRow, type Row } from './rows.ts'
import { isMapping, type Mapping } from './values.ts'

/**
 * Merges each namespace of `settings.yaml` with the config of the row of that id. A `--patch` beats it.
 * @param hasPlugins Whether any profile has a plugin, which may register a namespace that is no row's id.
 */
export function applySettings(rows: readonly Row[], { value, origin }: Document, hasPlugins: () => boolean): Problem[] {
  if (value === null) return []
  if (!isMapping(value)) {
    return [{ severity: 'error', source: origin.toString(), message: 'The file must map row ids to their settings.' }]
  }
  const problems: Problem[] = []
  for (const [namespace, config] of Object.entries(value)) {
    if (config === null) continue
    const place = origin.at(namespace)
    const row = findRow(rows, namespace === 'shell' ? 'bash' : namespace)
    if (!row) {
      const stockIds = allRows(rows).flatMap(({ id, layer }) => (layer.kind === 'stock' && id) || [])
      const isMistake = isUpstreamOnlyRow(namespace) || nearestName(namespace, stockIds) || !hasPlugins()
      if (isMistake && !isUpstreamBrowserRow(namespace))
        problems.push(unknownNamespace(rows, namespace, place.toString()))
    } else if (!isMapping(config)) {
      problems.push({
        severity: 'error',
        source: place.toString(),
        message: `"${namespace}" must be a map of settings.`,
      })
    } else {
      row.overlays.push({
        config: withoutOverruled(rows, row, config),
        origin: place,
        isSaved: true,
        isWeak: isSetForThisRun(row),
      })
    }
  }
  return problems
}

function isSetForThisRun(row: Row): boolean {
  return (row.patched.config?.layer ?? row.layer).kind === 'command-line'
}

/** A saved preset would undo a patch's sandbox mode, and a saved effort belongs to the saved model. */
function withoutOverruled(rows: readonly Row[], row: Row, config: Mapping): Mapping {
  const patchSets = (id: string, key: string): boolean => {
    const target = findRow(rows, id)
    return !!target && isSetForThisRun(target) && isMapping(target.config) && key in target.config
  }
  if (row.id === 'permission' && (patchSets('sandbox-policy', 'mode') || patchSets('approval', 'policy'))) {
    return { ...config, defaultPreset: undefined }
  }
  return row.id === 'agent-default-model' && patchSets(row.id, 'model') ? {} : config
}

function unknownNamespace(rows: readonly Row[], namespace: string, source: string): Problem {
  if (isUpstreamOnlyRow(namespace)) {
    return { severity: 'warning', source, message: `Keel does not use upstream's "${namespace}" settings.` }
  }
  const ids = allRows(rows).flatMap((row) => row.id ?? [])
  const meant = findRow(rows, nearestName(namespace, ids) ?? '')
  const message = `No row has the id "${namespace}", so its settings are not used.${didYouMean(namespace, ids)}`
  return { severity: meant && isPolicyRow(meant) ? 'error' : 'warning', source, message }
}
