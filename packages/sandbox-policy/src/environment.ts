import { allowsNetwork, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { stateOf } from './host-state.ts'
import { layoutEnvironment } from './layout.ts'
import { withoutUrlSecrets } from './secrets/formats.ts'

/** Identity, locale and where the toolchains are. A wildcard here must be unable to match a secret. */
const ALWAYS = `PATH HOME USER LOGNAME SHELL LANG LANGUAGE LC_* TZ CI NO_COLOR SOURCE_DATE_EPOCH
  XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_DATA_DIRS XDG_CONFIG_DIRS
  GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE EMAIL
  GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
  NODE_ENV NODE_PATH NVM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME BUN_INSTALL DENO_DIR ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
  PYTHONPATH PYTHONHOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION RBENV_ROOT GEM_HOME GEM_PATH
  GOPATH GOROOT GOMODCACHE GOFLAGS CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN JAVA_HOME ANDROID_HOME DOTNET_ROOT
  CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR
  NVM_BIN NVM_INC FNM_DIR FNM_MULTISHELL_PATH N_PREFIX NODENV_ROOT NODENV_VERSION DENO_INSTALL PLAYWRIGHT_BROWSERS_PATH
  PUPPETEER_EXECUTABLE_PATH CHROME_BIN CHROME_PATH MISE_CONFIG_DIR PYTHONUSERBASE PIPX_HOME POETRY_HOME UV_PYTHON
  UV_PYTHON_INSTALL_DIR UV_PROJECT_ENVIRONMENT CONDA_EXE CONDA_DEFAULT_ENV CONDA_PYTHON_EXE MAMBA_EXE MAMBA_ROOT_PREFIX
  RBENV_VERSION BUNDLE_PATH BUNDLE_GEMFILE PERL5LIB LUA_PATH LUA_CPATH R_HOME R_LIBS R_LIBS_USER JULIA_DEPOT_PATH
  GOBIN GOTOOLCHAIN GOOS GOARCH GOWORK GO111MODULE CGO_ENABLED CGO_CFLAGS CGO_LDFLAGS RUSTFLAGS RUSTC CARGO_TARGET_DIR
  JDK_HOME JAVA_HOME_* GRAALVM_HOME MAVEN_HOME M2_HOME GRADLE_HOME GRADLE_USER_HOME ANT_HOME KOTLIN_HOME SCALA_HOME CLASSPATH
  SDKMAN_DIR ANDROID_SDK_ROOT ANDROID_NDK_HOME ANDROID_NDK_ROOT FLUTTER_ROOT MIX_HOME OPAMROOT OPAM_SWITCH_PREFIX STACK_ROOT
  AR AS LD FC LD_LIBRARY_PATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH CMAKE_PREFIX_PATH CMAKE_TOOLCHAIN_FILE VCPKG_ROOT EMSDK
  CUDA_HOME CUDA_PATH ROCM_PATH LIBCLANG_PATH OPENSSL_DIR HOMEBREW_PREFIX HOMEBREW_CELLAR MANPATH LOCALE_ARCHIVE
  NIX_PATH NIX_PROFILES NIX_CC NIX_CFLAGS_COMPILE NIX_LDFLAGS NIX_SSL_CERT_FILE GIT_SSL_CAINFO PIP_CERT
  NPM_CONFIG_USERCONFIG npm_config_userconfig PIP_CONFIG_FILE UV_CONFIG_FILE CONDARC GOENV DOCKER_CONFIG`.split(/\s+/)

/** Which registry to use, and how. An address among these passes without its user name and password. */
const REGISTRY_SETTINGS = [
  ...['registry', '*:registry', 'ignore_scripts', 'prefix', 'cafile', 'offline', 'audit', 'fund'].flatMap((key) => [
    `npm_config_${key}`,
    `NPM_CONFIG_${key.toUpperCase()}`,
  ]),
  ...`YARN_REGISTRY YARN_NPM_REGISTRY_SERVER YARN_ENABLE_SCRIPTS COREPACK_NPM_REGISTRY BUN_CONFIG_REGISTRY
  PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_TRUSTED_HOST PIP_FIND_LINKS PIP_NO_INDEX PIP_ONLY_BINARY PIP_REQUIRE_VIRTUALENV
  UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL GOPROXY GOPRIVATE GONOPROXY GOSUMDB GONOSUMDB GOINSECURE
  CARGO_REGISTRIES_*_INDEX CARGO_NET_OFFLINE`.split(/\s+/),
]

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

/** A command's whole environment. Nothing is inherited unless a list names it. */
export function commandEnvironment(policy: SandboxPolicy): Record<string, string> {
  const isConfined = policy.mode !== 'danger-full-access'
  const host = stateOf(policy)
  const keyNames = (isConfined && host.keyNames) || host.facts.keyNames()
  return { ...NON_INTERACTIVE, ...inherited(policy, keyNames), ...(isConfined && layoutEnvironment(policy)) }
}

/** The variables of the host that commands do not get, and that could be offered. Keel's own keys are not among them. */
export function withheldVariables(policy: SandboxPolicy): string[] {
  const { facts } = stateOf(policy)
  const keyNames = facts.keyNames()
  const unoffered = new Set([...Object.keys({ ...inherited(policy, keyNames), ...NON_INTERACTIVE }), ...keyNames])
  return Object.keys(facts.places().env).filter((name) => !unoffered.has(name))
}

const isBuiltIn = matcher(ALWAYS)
const isRegistrySetting = matcher(REGISTRY_SETTINGS)

function inherited(policy: SandboxPolicy, keyNames: readonly string[]): Record<string, string> {
  const { facts } = stateOf(policy)
  const { allowEnv = [] } = policy
  const isAllowed = matcher([...(policy.mode === 'danger-full-access' ? WITH_FULL_ACCESS : []), ...allowEnv])
  const env: Record<string, string> = {}
  for (const [name, value] of Object.entries(facts.places().env)) {
    // Only its exact name passes one of Keel's own keys, never a pattern.
    if (value === undefined || (keyNames.includes(name) && !allowEnv.includes(name))) continue
    // A proxy's address may hold a password.
    const openProxy = allowsNetwork(policy) && PROXIES.includes(name) && !value.includes('@')
    if (openProxy || isBuiltIn(name) || isAllowed(name)) env[name] = value
    else if (isRegistrySetting(name)) env[name] = withoutUrlSecrets(value)
  }
  return env
}

function matcher(patterns: readonly string[]): (name: string) => boolean {
  const names = new Set(patterns)
  const wildcards = patterns
    .filter((pattern) => pattern.includes('*'))
    .map((pattern) => new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`))
  return (name) => names.has(name) || wildcards.some((wildcard) => wildcard.test(name))
}
