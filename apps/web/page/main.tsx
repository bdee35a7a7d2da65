import { render } from 'preact'
import { App } from './app.tsx'
import { startHalves } from './halves/slot.tsx'
import { guardInput } from './input.ts'
import { language } from './text.ts'
import './styles/base.css'
import './styles/layout.css'
import './styles/content.css'
import './styles/chat.css'
import './styles/dock.css'
import './styles/changes.css'
import './styles/inspector.css'

document.documentElement.lang = language
guardInput()
render(<App />, document.body)
startHalves()
