import { join } from 'node:path'
import { expandHomePath, resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import { readSmallFile } from '@dsh-keel/dsh-sandbox/paths'
import type { SandboxPolicy } from '@dsh-keel/dsh-sandbox'

/** The credential stores that confined calls cannot read, unless the policy has its own list. */
export const DEFAULT_HIDDEN_PATHS: readonly string[] = [
  ...`.ssh .gnupg .netrc .git-credentials .config/git/credentials .config/gh .config/hub .config/glab-cli
  .aws .azure .config/gcloud .kube .oci .aliyun .config/doctl .config/rclone .s3cfg .vault-token
  .terraform.d/credentials.tfrc.json .docker/config.json .config/containers/auth.json
  .npmrc .yarnrc.yml .config/pnpm/rc .pypirc .cargo/credentials .cargo/credentials.toml .gem/credentials
  .m2/settings.xml .gradle/gradle.properties .config/composer/auth.json .cache/huggingface/token
  .pgpass .my.cnf .password-store .local/share/keyrings .config/op .bash_history .zsh_history
  .codex/auth.json .claude/.credentials.json .dsh/.credentials.yaml .dsh/.env
  .mozilla .config/google-chrome .config/chromium Library/Keychains Library/Cookies`
    .split(/\s+/)
    .map((path) => `~/${path}`),
  '/run/secrets',
]

const PROVIDER_KEY =
  /^[ \t]*(?:export[ \t]+)?(?:DEEPSEEK|OPENAI|OPENROUTER|ANTHROPIC)_API_KEY[ \t]*[=:][ \t]*["']?[^\s"'#]/m

/** Everything that the policy hides. A project's `.env` is the project's business until it holds a key of ours. */
export function secretPaths(policy: SandboxPolicy): string[] {
  const home = resolveDshHome()
  const projectFiles = [...new Set([policy.workspaceRoot, process.cwd()])].map((folder) => join(folder, '.env'))
  return [
    ...(policy.hiddenPaths ?? DEFAULT_HIDDEN_PATHS).map(expandHomePath),
    join(home, '.credentials.yaml'),
    join(home, '.env'),
    ...projectFiles.filter((file) => PROVIDER_KEY.test(readSmallFile(file) ?? '')),
  ]
}
