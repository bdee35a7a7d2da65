// Git runs `git-remote-https` from its exec path for an HTTPS remote, and `$GIT_SSH_COMMAND` for an SSH one. Commands get
// an exec path in which ours stand beside links to git's other programs. Unlike `url.*.insteadOf`, this leaves the
// URLs that git shows and stores as they are.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { mkdir, mkdtemp, readdir, rename, rm, symlink, writeFile } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { fingerprint, type Places } from '@dsh-keel/dsh-common'
import type { SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'
import { HostGit } from './host-git.ts'

/** Makes the helpers' folder, once for each version of git, and returns the variables that put it to use. */
export async function installGitHelpers(places: Places, policy: SandboxPolicy): Promise<Record<string, string>> {
  const hostGit = new HostGit(places, policy)
  const git = hostGit.options.env
    .PATH!.split(delimiter)
    .map((folder) => join(folder, 'git'))
    .find(existsSync)
  if (git === undefined) return {}

  const http = readFileSync(new URL('../../assets/git-remote-http.sh', import.meta.url), 'utf8')
  const ssh = readFileSync(new URL('../../assets/git-ssh.mjs', import.meta.url), 'utf8')
  const version = fingerprint([git, statSync(git).ctimeMs, http, ssh].join('\0'), 16)
  const folder = join(places.home, 'git-helpers', version)
  if (!existsSync(folder)) {
    const execPath = (await hostGit.run(git, ['--exec-path']))?.trim()
    if (!execPath) return {}
    await createFolder(folder, execPath, { 'git-remote-http': http, 'git-remote-https': http, 'git-ssh.mjs': ssh })
  }
  return {
    GIT_EXEC_PATH: folder,
    GIT_SSH_COMMAND: [process.execPath, '--no-warnings', join(folder, 'git-ssh.mjs')].map(shellQuote).join(' '),
    GIT_SSH_VARIANT: 'ssh',
  }
}

/** The folder appears whole or not at all, also when two processes make it at once. */
async function createFolder(folder: string, execPath: string, scripts: Record<string, string>): Promise<void> {
  await mkdir(dirname(folder), { recursive: true })
  const draft = await mkdtemp(`${folder}-`)
  try {
    const linked = (await readdir(execPath)).filter((name) => !(name in scripts))
    await Promise.all([
      ...linked.map((name) => symlink(join(execPath, name), join(draft, name))),
      symlink(join(execPath, 'git-remote-http'), join(draft, 'git-remote-stock-http')),
      ...Object.entries(scripts).map(([name, text]) => writeFile(join(draft, name), text, { mode: 0o755 })),
    ])
    await rename(draft, folder)
  } catch (error) {
    await rm(draft, { recursive: true, force: true })
    if (!existsSync(folder)) throw error
  }
}
