// Opens one pseudo-terminal and relays it as lines of JSON: requests on stdin, replies and output on stdout.
const { execFileSync } = require('node:child_process')
const { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } = require('node:fs')
const { constants } = require('node:os')
const { createInterface } = require('node:readline')

/** The numbers of the system calls in which a program waits for a key. */
const CALLS = {
  x64: { read: [0, 19], select: [23, 270], poll: [7, 271], epoll: [232, 281, 441] },
  arm64: { read: [63, 65], select: [72], poll: [73], epoll: [22, 441] },
}[process.arch]
const MAX_DESCRIPTORS = 1024
const READABLE = 1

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

function memoryOf(pid, address, bytes) {
  const [fd, buffer] = [openSync(`/proc/${pid}/mem`), Buffer.alloc(bytes)]
  try {
    readSync(fd, buffer, 0, bytes, BigInt(address))
    return buffer
  } finally {
    closeSync(fd)
  }
}

/** The descriptors from which a process is waiting to read. */
function awaitedDescriptors(pid) {
  const [number, first, second] = readFileSync(`/proc/${pid}/syscall`, 'latin1').split(' ')
  const is = (kind) => CALLS[kind].includes(Number(number))
  const upTo = (count) => [...Array(Math.min(Number(count), MAX_DESCRIPTORS)).keys()]
  if (is('read')) return [Number(first)]
  if (is('select')) {
    const fds = upTo(first)
    const bits = memoryOf(pid, second, Math.ceil(fds.length / 8))
    return fds.filter((fd) => bits[fd >> 3] & (1 << (fd % 8)))
  }
  if (is('poll')) {
    // Each entry is a descriptor of four bytes, then the events that are wanted and those that came, of two each.
    const offsets = upTo(second).map((index) => index * 8)
    const entries = memoryOf(pid, first, offsets.length * 8)
    return offsets.filter((at) => entries[at + 4] & READABLE).map((at) => entries.readInt32LE(at))
  }
  if (!is('epoll')) return []
  const watched = readFileSync(`/proc/${pid}/fdinfo/${Number(first)}`, 'latin1').matchAll(
    /^tfd: +(\d+) events: +(\w+)/gm,
  )
  return [...watched].filter(([, , events]) => parseInt(events, 16) & READABLE).map(([, fd]) => fd)
}

function waitsForInput(pid) {
  const isTerminal = (fd) => /^\/dev\/(?:pts\/\d|tty$)/.test(readlinkSync(`/proc/${pid}/fd/${fd}`))
  return awaitedDescriptors(pid).some((fd) => attempt(() => isTerminal(fd)))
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
