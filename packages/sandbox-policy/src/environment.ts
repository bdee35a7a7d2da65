import { join } from 'node:path'
import { allowsNetwork, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'

/** Identity, locale and where the toolchains are. A wildcard here must be unable to match a secret. */
const ALWAYS = `PATH HOME USER LOGNAME SHELL LANG LANGUAGE LC_* TZ CI NO_COLOR SOURCE_DATE_EPOCH
  XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_DATA_DIRS XDG_CONFIG_DIRS
  GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE EMAIL
  GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
  NODE_ENV NODE_PATH NVM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME BUN_INSTALL DENO_DIR ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
  PYTHONPATH PYTHONHOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION RBENV_ROOT GEM_HOME GEM_PATH
  GOPATH GOROOT GOMODCACHE GOFLAGS CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN JAVA_HOME ANDROID_HOME DOTNET_ROOT
  CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR`.split(/\s+/)

const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()])

/** The addresses of the user's agents and desktop, which only an unconfined command is meant to reach. */
const WITH_FULL_ACCESS = [
  'SSH_AUTH_SOCK',
  'DOCKER_HOST',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XDG_RUNTIME_DIR',
  'DBUS_SESSION_BUS_ADDRESS',
]

/** Nobody is there to page through output or to answer a prompt. */
const NON_INTERACTIVE = { TERM: 'dumb', PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: 'true', GIT_TERMINAL_PROMPT: '0' }

/** Caches that default to the home folder, in tools that fail when it is read-only. */
const CACHES = { npm_config_cache: 'npm', GOCACHE: 'go', CCACHE_DIR: 'ccache', UV_CACHE_DIR: 'uv' }

/** A command's whole environment. Nothing is inherited unless a list names it. */
export function commandEnvironment(policy: SandboxPolicy, tempDir: string): Record<string, string> {
  const confined = policy.mode !== 'danger-full-access'
  const env: Record<string, string> = { ...NON_INTERACTIVE }
  if (confined) {
    for (const [name, folder] of Object.entries(CACHES)) env[name] = join(tempDir, '.cache', folder)
    // It would try the network after every script.
    env.npm_config_update_notifier = 'false'
  }
  const allowed = matcher([...ALWAYS, ...(confined ? [] : WITH_FULL_ACCESS), ...(policy.allowEnv ?? [])])
  for (const name of Object.keys(process.env)) {
    // A proxy's address may hold a password.
    const openProxy = allowsNetwork(policy) && PROXIES.includes(name) && !process.env[name]?.includes('@')
    if (openProxy || allowed.test(name)) env[name] = process.env[name] ?? ''
  }
  return { ...env, TMPDIR: tempDir, TMP: tempDir, TEMP: tempDir }
}

function matcher(patterns: readonly string[]): RegExp {
  const sources = patterns.map((pattern) => pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*'))
  return new RegExp(`^(?:${sources.join('|')})$`)
}
