import { describe } from 'vitest'
import { CHROMIUM } from './browser.ts'

// The files of page/ run as one, so that they share a browser and a server. Choose among them with -t.
describe.skipIf(!CHROMIUM)('the page', () => {
  describe('in a chat', () => import('./page/chat.ts'))
  describe('with choices and text', () => import('./page/kept.ts'))
  describe('with keys and clicks', () => import('./page/input.ts'))
  describe('with sessions', () => import('./page/sessions.ts'))
  describe('in the inspector', () => import('./page/inspector.ts'))
  describe('in a day’s work', () => import('./page/work.ts'))
  describe('with terminals, programs and other tools', () => import('./page/tools.ts'))
  describe('with batches', () => import('./page/batches.ts'))
  describe('with plugins', () => import('./page/plugins.ts'))
  describe('with providers', () => import('./page/providers.ts'))
  describe('for everyone', () => import('./page/readers.ts'))
  describe('with Markdown', () => import('./page/markdown.ts'))
})
