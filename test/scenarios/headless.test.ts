import { expect } from 'vitest'
import { runScenarios } from './scenarios.ts'
import { eventually } from './world.ts'

// Each line is a run of its own. Nobody is there during a run, so nothing can be answered or queued.
runScenarios({
  lacks: ['allow', 'pick', 'takeBack', 'id'],
  open({ files, env, logs }, sessionId) {
    let [shown, started] = ['', sessionId !== undefined]
    let [run, ended] = [undefined, Promise.resolve()]
    return {
      async send(line) {
        await ended
        run = files.start([...(started ? ['--resume', logs().at(-1)[0].id] : []), line], { env, input: '' })
        started = true
        ended = run.done.then(({ stdout, stderr }) => void (shown += stdout + stderr))
      },
      see: (text) => eventually(() => expect(shown).toContain(text)),
      cancel: () => run.child.kill('SIGINT'),
      close: () => ended,
    }
  },
})
