import * as controls from './controls.tsx'
import { iconNamed, ICON_NAMES } from './icons.tsx'
import * as layers from './layers.tsx'

const known = { ...controls, ...layers, ...Object.fromEntries(ICON_NAMES.map((name) => [name, iconNamed(name)])) }

/** `dsh-client-ui-primitives`. An icon that is not drawn here shows as a ring, so that it cannot break a component. */
export const PRIMITIVES: object = new Proxy(known, {
  get: (target, name) =>
    Reflect.get(target, name) ?? (/^Icon[A-Z]/.test(String(name)) ? iconNamed(String(name)) : undefined),
})
