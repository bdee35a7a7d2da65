/** The credential stores that confined calls cannot read, unless the policy has its own list. */
export const CREDENTIAL_STORES: readonly string[] = [
  ...`.ssh .gnupg .netrc .git-credentials .config/git/credentials .config/gh .config/hub .config/glab-cli
  .aws .azure .config/gcloud .kube .oci .aliyun .config/doctl .config/rclone .s3cfg .vault-token
  .terraform.d/credentials.tfrc.json .config/containers/auth.json
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings-security.xml
  .config/composer/auth.json .composer/auth.json .config/pypoetry/auth.toml .cache/huggingface/token
  .pgpass .my.cnf .password-store .local/share/keyrings .config/op .bash_history .zsh_history
  .codex/auth.json .claude/.credentials.json .dsh/.credentials.yaml .dsh/.env .dsh/mcp
  .mozilla .config/google-chrome .config/chromium Library/Keychains Library/Cookies`
    .split(/\s+/)
    .map((path) => `~/${path}`),
  '/run/secrets',
]

/** These count as Keel's own keys even if no row uses them. The keys of the providers on `ctx.llm` are added. */
export const PROVIDER_KEYS: readonly string[] = 'DEEPSEEK OPENAI OPENROUTER ANTHROPIC OLLAMA VLLM LLAMA BRAVE'
  .split(' ')
  .map((provider) => `${provider}_API_KEY`)
