import { describeApproval, fillIn, type Approval, type Translate } from '@dsh-keel/dsh-session-view'
import type { ComponentChild } from 'preact'
import { CHINESE_FROM_SERVER } from './zh-server.ts'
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

/** Translates a text that the server worded, if it is a known one. Names in it stay exactly as they are. */
export function fromServer(text: string): string {
  if (language === 'en') return text
  for (const [english, chinese] of Object.entries(CHINESE_FROM_SERVER)) {
    if (text === english) return chinese
    const [before = '', kind, after = ''] = english.split(/\{(\w+)\}/)
    const rest = text.slice(before.length)
    if (!kind || !text.startsWith(before) || !rest.endsWith(after)) continue
    const value = rest.slice(0, rest.length - after.length)
    return fillIn(chinese, { [kind]: kind === 'phrase' ? fromServer(value) : value })
  }
  return text
}

/** What was decided about a call, by whom and why. */
export function describeDecision({ lasts, ...approval }: Approval): string {
  return describeApproval({ ...approval, lasts: lasts && { ...lasts, covers: fromServer(lasts.covers) } }, t)
}
