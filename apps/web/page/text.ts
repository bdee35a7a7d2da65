import { fillIn, type Translate } from '@dsh-keel/dsh-session-view'
import type { ComponentChild } from 'preact'
import { CHINESE } from './zh.ts'

/** Of the two languages that the page has, the one that the browser prefers. */
export const language: 'en' | 'zh-CN' = navigator.languages.find((tag) => /^(?:en|zh)\b/.test(tag))?.startsWith('zh')
  ? 'zh-CN'
  : 'en'

function inLanguage(english: string): string {
  return language === 'zh-CN' && Object.hasOwn(CHINESE, english) ? CHINESE[english]! : english
}

/** Every text of the page goes through this. Give it a literal, so that a test can check that `zh.ts` has it. */
export const t: Translate = (english, values) => fillIn(inLanguage(english), values)

/** Like `t`, for a sentence whose values are elements. */
export function tx(english: string, elements: Record<string, ComponentChild>): ComponentChild[] {
  return inLanguage(english)
    .split(/\{(\w+)\}/)
    .map((part, place) => (place % 2 === 0 ? part : elements[part]))
}
