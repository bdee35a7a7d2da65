// `ctx.theme`: halves read whether the page is dark, and may bring colours of their own.
import type { Context } from '@deepseek-ai/cordis'
import { recall, remember } from '../storage.ts'

type Scheme = 'light' | 'dark'

interface Theme {
  id: string
  colorScheme: Scheme
  tokens: Record<string, string>
}

/** A theme's variables that the page itself takes over, with the page's name for each. */
const PAGE_VARIABLES: Record<string, string> = {
  '--dsw-alias-bg-base': '--page',
  '--dsw-specific-sidebar-fill': '--side',
  '--dsw-alias-bg-layer-3': '--raised',
  '--dsw-alias-markdown-code-block': '--sunken',
  '--dsw-alias-interactive-bg-hover': '--hover',
  '--dsw-alias-border-l1': '--line',
  '--dsw-alias-border-l2': '--line-strong',
  '--dsw-alias-label-primary': '--text',
  '--dsw-alias-label-secondary': '--muted',
  '--dsw-alias-label-tertiary': '--faint',
  '--dsw-alias-brand-primary': '--accent',
}
const BUILT_IN = ['system', 'light', 'dark']

export function provideTheme(ctx: Context): void {
  const root = document.documentElement
  const system = matchMedia('(prefers-color-scheme: dark)')
  const themes = new Map(
    (['light', 'dark'] as const).map((id): [string, Theme] => [id, { id, colorScheme: id, tokens: {} }]),
  )
  const overrides = new Map<string, Record<string, Record<Scheme, string>>>()
  let pageChoice = recall('theme') || 'system'
  let preference = pageChoice
  let applied: string[] = []
  let snapshot = { preference, active: themes.get('light')!, themes: [...themes.values()], revision: 0 }

  const apply = (): void => {
    const theme = themes.get(preference) ?? themes.get(system.matches ? 'dark' : 'light')!
    const { colorScheme } = theme
    const layers = [...overrides.values()].flatMap((layer) =>
      Object.entries(layer).map(([name, pair]) => [name, pair[colorScheme]]),
    )
    const tokens: Record<string, string> = { ...theme.tokens, ...Object.fromEntries(layers) }
    const variables = Object.entries(tokens).flatMap(([name, value]) =>
      [name, PAGE_VARIABLES[name] ?? []].flat().map((each) => [each, value] as const),
    )
    for (const name of applied) root.style.removeProperty(name)
    for (const [name, value] of variables) root.style.setProperty(name, value)
    applied = variables.map(([name]) => name)
    root.style.colorScheme = colorScheme
    document.body.toggleAttribute('data-ds-dark-theme', colorScheme === 'dark')
    snapshot = {
      preference,
      active: { ...theme, tokens },
      themes: [...themes.values()],
      revision: snapshot.revision + 1,
    }
    ctx.parallel('theme/change' as never, ...([snapshot] as never)).catch(reportError)
  }
  system.addEventListener('change', apply)
  // The button in the sidebar writes this attribute.
  new MutationObserver(() => {
    if (root.dataset.theme === pageChoice) return
    preference = pageChoice = root.dataset.theme ?? 'system'
    apply()
  }).observe(root, { attributeFilter: ['data-theme'] })
  apply()

  ctx.provide('theme', {
    getTheme: () => snapshot,
    setTheme(id: string): void {
      if (!themes.has(id) && id !== 'system') throw new Error(`There is no theme "${id}".`)
      if (id === preference) return
      if (BUILT_IN.includes(id)) remember('theme', id)
      preference = id
      apply()
    },
    register(theme: Theme): () => void {
      themes.set(theme.id, theme)
      apply()
      return () => {
        if (themes.get(theme.id) !== theme) return
        themes.delete(theme.id)
        if (preference === theme.id) preference = pageChoice
        apply()
      }
    },
    /** A later layer of the same source takes the place of the earlier one. */
    overrideTokens(source: string, layer: Record<string, Record<Scheme, string>>): () => void {
      overrides.set(source, layer)
      apply()
      return () => void (overrides.get(source) === layer && overrides.delete(source) && apply())
    },
  })
}
