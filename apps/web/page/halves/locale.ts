// `ctx.locale`: each half's texts, in the language of the page.
import { language } from '../text.ts'
import { createSnapshotStore } from './store.ts'

type Dictionary = Record<string, string>
export type Translator = (key: string, values?: Record<string, unknown>) => string

const active = language === 'zh-CN' ? 'zh' : 'en'
const LOCALES = [
  { id: 'zh', label: '中文' },
  { id: 'en', label: 'English' },
]
/** By namespace, then by language. */
const dictionaries = new Map<string, Record<string, Dictionary>>()
const translators = new Map<string, Translator>()
const state = createSnapshotStore({ active, locales: LOCALES, revision: 0 })
const changed = (): void => state.update((draft) => void draft.revision++)

export const locale = {
  getSnapshot: state.getSnapshot,
  getLocale: state.getSnapshot,
  subscribe: state.subscribe,

  /** Takes `{ en, zh }`, or one language and its texts. */
  register(namespace: string, given: Record<string, Dictionary> | string, texts: Dictionary = {}): () => void {
    const added = typeof given === 'string' ? { [given]: texts } : given
    dictionaries.set(namespace, { ...dictionaries.get(namespace), ...added })
    changed()
    return () => {
      for (const id of Object.keys(added)) delete dictionaries.get(namespace)![id]
      changed()
    }
  },

  /** The same function each time, so that it can be a dependency of a hook. A text that is missing shows its key. */
  bind(namespace: string): Translator {
    const translate: Translator = (key, values = {}) => {
      const all = dictionaries.get(namespace)
      const text = all?.[active]?.[key] ?? all?.en?.[key] ?? all?.zh?.[key] ?? key
      return text.replace(/\{(\w+)\}/g, (whole, name: string) => (name in values ? String(values[name]) : whole))
    }
    if (!translators.has(namespace)) translators.set(namespace, translate)
    return translators.get(namespace)!
  },
}
