// Variables by where they were set, so that a plugin can refuse those that a cloned repository chose.
import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from '@dsh-keel/dsh-common'
import dotenv from 'dotenv'
import { isLaunchVariable, readIfFile } from './env-file.ts'
import { credentialFiles, exportedValue } from './index.ts'

export type LaunchSource = 'process' | 'project-env' | 'user-env'

export interface LaunchVariable {
  value: string
  source: LaunchSource
  path?: string
}

export interface LaunchLayer extends Omit<LaunchVariable, 'value'> {
  values: Readonly<Record<string, string | undefined>>
}

export interface LaunchEnvironment {
  get(name: string): LaunchVariable | undefined
  /** Looks only in these sources, in their usual order. */
  getFrom(name: string, sources: readonly LaunchSource[]): LaunchVariable | undefined
}

const ORDER: readonly LaunchSource[] = ['process', 'project-env', 'user-env']

/** A plugin that provides a service of this name decides what {@link launchEnvironmentOf} returns. */
export const DSH_LAUNCH_ENVIRONMENT_KEY = 'launchEnvironment'

export function createLaunchEnvironmentSnapshot(layers: readonly LaunchLayer[]): LaunchEnvironment {
  const ranked = layers.toSorted((a, b) => ORDER.indexOf(a.source) - ORDER.indexOf(b.source))
  const getFrom: LaunchEnvironment['getFrom'] = (name, sources) => {
    for (const { values, ...origin } of ranked) {
      const value = Object.hasOwn(values, name) ? values[name] : undefined
      if (value !== undefined && sources.includes(origin.source)) return { value, ...origin }
    }
    return undefined
  }
  return { get: (name) => getFrom(name, ORDER), getFrom }
}

/** The host's environment, `./.env` and the home's `.env`. Neither file can set `PATH`, `DSH_*` or the like. */
export function launchEnvironmentOf(ctx: Context): LaunchEnvironment {
  const provided: LaunchEnvironment | undefined = ctx.get(DSH_LAUNCH_ENVIRONMENT_KEY)
  if (provided) return provided
  const places = placesOf(ctx)
  const { projectEnv, homeEnv } = credentialFiles(places)
  const fileLayer = (source: LaunchSource, path: string): LaunchLayer => {
    const variables = Object.entries(dotenv.parse(readIfFile(path)?.text ?? ''))
    return { source, path, values: Object.fromEntries(variables.filter(([name]) => !isLaunchVariable(name))) }
  }
  const values = Object.fromEntries(Object.keys(places.env).map((name) => [name, exportedValue(name, places.env)]))
  return createLaunchEnvironmentSnapshot([
    { source: 'process', values },
    fileLayer('project-env', projectEnv),
    fileLayer('user-env', homeEnv),
  ])
}
