// Opens one pseudo-terminal and relays it as lines of JSON: requests on stdin, replies and output on stdout.
const { execFileSync } = require('node:child_process')
const { readdirSync, readFileSync, readlinkSync } = require('node:fs')
const { constants } = require('node:os')
const { createInterface } = require('node:readline')

/** The numbers of the system calls in which a program waits for a key. */
const CALLS = { x64: { read: [0, 19], select: [23, 270] }, arm64: { read: [63, 65], select: [72] } }[process.arch]

let terminal

function send(message) {
  if (process.stdout.write(`${JSON.stringify(message)}\n`) || !terminal) return
  terminal.pause()
  if (process.stdout.listenerCount('drain') === 0) process.stdout.once('drain', () => terminal.resume())
}

function open({ library, argv: [program, ...args], rows, cols, env: given, removed }) {
  const env = { ...process.env, TERM: 'xterm-256color', ...given }
  for (const name of ['DSH_PTY_RELAY', ...removed]) delete env[name]
  terminal = require(library).spawn(program, args, { name: env.TERM, rows, cols, env })
  terminal.onData((data) => send({ data }))
  terminal.onExit(({ exitCode, signal: number }) => {
    const signal = Object.keys(constants.signals).find((name) => constants.signals[name] === number) ?? null
    send({ exit: { exitCode: signal ? null : exitCode, signal } })
  })
  return terminal.pid
}

/** A process can end at any moment, and its files go with it. */
function attempt(work) {
  try {
    return work()
  } catch {
    return undefined
  }
}

function linuxProcesses() {
  return readdirSync('/proc').flatMap((pid) => {
    const stat = /^\d+$/.test(pid) && attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))
    if (!stat) return []
    const [state, , group, , , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return { pid: Number(pid), state, group: Number(group), foreground: Number(foreground) }
  })
}

function bsdProcesses() {
  const listing = execFileSync('/bin/ps', ['-axo', 'pid=,state=,pgid=,tpgid=,command='], { encoding: 'utf8' })
  return listing.split('\n').map((line) => {
    const [pid, state = '', group, foreground, ...words] = line.trim().split(/\s+/)
    return { pid: Number(pid), state: state[0], group: Number(group), foreground: Number(foreground), words }
  })
}

function waitsForInput(pid) {
  const [call, first] = readFileSync(`/proc/${pid}/syscall`, 'latin1').split(' ').map(Number)
  // The first argument of `select` is its highest descriptor plus one.
  const fd = CALLS.read.includes(call) ? first : CALLS.select.includes(call) ? first - 1 : -1
  return /^\/dev\/(?:pts\/|tty$)/.test(readlinkSync(`/proc/${pid}/fd/${fd}`))
}

function inspect() {
  const all = process.platform === 'linux' ? linuxProcesses() : bsdProcesses()
  const processGroupId = all.find(({ pid }) => pid === terminal.pid)?.foreground
  if (!(processGroupId > 0)) return undefined
  const members = all.filter(({ group }) => group === processGroupId)
  const wordsOf = (pid) => attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')) ?? []
  return {
    processGroupId,
    inputWaiting: members.some(({ pid }) => attempt(() => waitsForInput(pid))),
    busy: members.some(({ state }) => state === 'R' || state === 'D'),
    commands: members.map(({ pid, words = wordsOf(pid) }) => words.join(' ').trim().slice(0, 1000)),
  }
}

function signalForeground(signal) {
  const { processGroupId } = inspect()
  process.kill(-processGroupId, signal)
  return processGroupId
}

function answer(request) {
  if (request.open) return open(request.open)
  if (request.inspect) return attempt(inspect)
  if (request.signal) return attempt(() => signalForeground(request.signal))
  return terminal.write(request.write)
}

process.on('uncaughtException', (error) => {
  process.stderr.write(`${error.message}\n`)
  process.exit(1)
})
createInterface({ input: process.stdin })
  .on('line', (line) => {
    const request = JSON.parse(line)
    send({ id: request.id, reply: answer(request) })
  })
  .on('close', () => process.kill(process.pid, 'SIGTERM'))
