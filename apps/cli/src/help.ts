export const HELP = `Keel: an agent harness in which everything is a plugin, compatible with DeepSeek Harness.

Usage
  dsh                           Chat in this terminal
  dsh "task"                    Run one task, print the answer and exit
  tests | dsh "fix this" -      Attach piped text to the task (without a task, it is the task)
  dsh web                       Chat and inspect sessions in the browser
  dsh COMMAND [--help]          One of the commands below
  dsh --version

Commands
  sessions    List, show, search, fork, export, import, verify, repair or remove sessions
  replay      Run today's plugins against a recorded session and show the first difference
  doctor      Check the plugin tree, the keys and the sandbox
  sandbox     Show what the sandbox enforces here, or run one command in it
  plugin      Add, remove, list, create or check plugins
  tools       List tools, or call one without a model
  explain     Show which plugins handled a tool call
  prompt      Show the assembled prompt and what each plugin costs

Plugins (these flags also work on every command)
  --profile NAME                A profile in $DSH_HOME/profiles: headless, terminal, web or your own
  --patch FILE                  Change or add rows; may be repeated
  --config FILE                 Boot a flat list of rows instead of a profile
  --safe                        Leave out the third-party rows of the profile and the home
  --verbose                     Show stack traces and plugins' info and debug messages

  --watch                       Reload changed plugins and patches between steps
  --dump-config                 Print the composed rows and exit
  --dump-default-config         The same, for the profile's bundles alone

Model
  --model PROVIDER/ID           Such as deepseek/deepseek-v4-flash, openai/ID or anthropic/ID
  --base-url URL                The provider's endpoint; alone, a local OpenAI-compatible server

Permission
  --permission PRESET           read-only, workspace-write (default), danger-full-access or auto
  --network                     Let confined commands use the network

Limits (0 for none)
  --max-steps N                 Default 500
  --max-tokens N                Such as 200k
  --max-cost DOLLARS            Needs the model's price in the budget row
  --timeout TIME                Such as 90s, 10m or 2h

Session
  --continue                    Go on with the latest session of this folder
  --session-id ID, --resume ID  Go on with that session; a unique prefix will do
  --fork [--at-turn N]          Go on in a copy of it instead
  --preset NAME                 Start with an agent preset

Output
  --json                        One JSON event a line, and nothing else on stdout
  --output-schema FILE          Make the answer JSON that fits this schema
  --port N, --no-open           For dsh web

Environment
  DEEPSEEK_API_KEY, DSH_HOME (default ~/.dsh), DSH_PERMISSION_MODE, DSH_MAX_STEPS

Exit codes
  0 finished, 1 failed, 3 a limit was reached, 128+n a signal`
