import { render } from 'preact'
import { App } from './app.tsx'
import './styles/base.css'
import './styles/layout.css'
import './styles/content.css'
import './styles/chat.css'
import './styles/dock.css'
import './styles/inspector.css'

render(<App />, document.body)
