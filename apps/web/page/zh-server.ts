/**
 * Simplified Chinese for texts that the server words, by their English. The translation was made by a model.
 * `{name}` matches any text, and `{phrase}` is translated in its turn. The first entry that matches is used.
 */
export const CHINESE_FROM_SERVER: Record<string, string> = {
  // Approvals
  'Allow once': '允许一次',
  'Allow for this session': '在本会话内允许',
  'Always allow in this project': '在本项目内始终允许',
  'Allow {phrase} for this session': '本会话内允许：{phrase}',
  'Always allow {phrase} in this project': '本项目内始终允许：{phrase}',
  'Allow {phrase}?': '允许 {phrase}？',
  'escalate sandbox to {name}': '请求将沙箱放宽到 {name}',
  'this exact command': '这条命令',
  'this exact call': '这次调用',
  'every {name} of this file': '对此文件的所有 {name}',
  'every call of {name}': '{name} 的所有调用',
  'commands that start with {name}': '以 {name} 开头的命令',
  'commands to read {name} from your environment': '命令读取你的环境变量 {name}',
  'commands to run without these limits: {name}': '命令在没有这些限制的情况下运行：{name}',
  'connections to port {name} of this computer': '连接本机的 {name} 端口',
  'connections to {name}': '连接 {name}',
  "this project's package registries ({name})": '连接本项目的软件包仓库（{name}）',
  'git to fetch from and push to {name} with your credentials': 'git 用你的凭据从 {name} 拉取并向其推送',
  'changes in {name}': '改动 {name} 中的文件',

  // Why an approval is asked
  'rule {name} asks first': '规则 {name} 要求先询问',
  "the project's rule {name} asks first": '项目规则 {name} 要求先询问',
  'What listens there runs outside the sandbox, with its own rights.':
    '监听该端口的程序在沙箱之外运行，拥有它自己的权限。',
  'Whatever the agent can read could be sent there.': '智能体能读到的任何内容都可能被发送到那里。',
  'Whatever the agent can read could be sent there. This is a {name} address, and not on the public internet.':
    '智能体能读到的任何内容都可能被发送到那里。这是一个 {name} 地址，不在公共互联网上。',
  'Keel signs in outside the sandbox, for this repository alone. No command sees your credentials.':
    'Keel 在沙箱之外登录，且仅用于此仓库。任何命令都看不到你的凭据。',
  'write would change {name}, which is outside the workspace.': 'write 将改动工作区之外的 {name}。',
  'edit would change {name}, which is outside the workspace.': 'edit 将改动工作区之外的 {name}。',

  // Plans and permissions
  'Carry out this plan?': '执行此计划？',
  Accept: '接受',
  'Keep planning': '继续规划',
  'Read files, and ask before any change': '读取文件，任何改动前先询问',
  'Change files in the workspace, and ask for anything more': '可改动工作区内的文件，超出范围时询问',
  'No sandbox and no questions': '无沙箱，也不询问',
  'No sandbox, and a model reviews each call first': '无沙箱，每次调用先由模型审查',

  // Commands
  'Go back to an earlier session': '回到先前的会话',
  'Go back to before a turn: the conversation, the files or both': '回到某一轮之前：对话、文件或两者',
  'Go on in a copy of this session': '在此会话的副本中继续',
  'Have the agent review the current changes': '让智能体审查当前的改动',
  'Have the agent write or improve AGENTS.md': '让智能体编写或改进 AGENTS.md',
  'Keep the agent working until an objective is met': '让智能体持续工作，直到达成目标',
  'Let commands reach a host, for this session or always': '允许命令访问某个主机，仅限本会话或始终允许',
  'Let the agent write in another folder, for this session or always':
    '允许智能体写入另一个文件夹，仅限本会话或始终允许',
  'List or revoke what you have allowed': '列出或撤销你已允许的事项',
  'List the MCP servers, or show the tools of one and reconnect it': '列出 MCP 服务器，或显示其中一个的工具并重新连接',
  'List the background jobs, show the output of one, or stop it': '列出后台任务，或查看、停止其中一个',
  'List the commands': '列出命令',
  'Return the file changes that were undone': '恢复已撤销的文件改动',
  'Show or change how hard the model thinks': '查看或更改模型的思考强度',
  'Show or change what the agent may do': '查看或更改智能体的权限',
  'Show the models, switch to another, or save the default': '查看模型、切换模型或保存默认模型',
  'Show tokens, cache hits and cost': '显示 token 用量、缓存命中和费用',
  'Show what fills the context window, by plugin and tool': '按插件和工具显示上下文窗口的占用',
  'Show what this session, or one turn, changed in files': '显示本会话或某一轮对文件的改动',
  'Start a new session': '开始新会话',
  'Summarise the conversation to free up context': '总结对话以释放上下文',
  'Take back the file changes of the last turn': '撤销最近一轮的文件改动',
  'Turn plan mode on or off: the agent changes nothing until you accept its plan':
    '开启或关闭计划模式：在你接受计划之前，智能体不会做任何改动',

  // The menus of commands
  'Resume which session?': '恢复哪个会话？',
  'Rewind to before which message?': '回退到哪条消息之前？',
  'Rewind what, to before turn {name}?': '把什么回退到第 {name} 轮之前？',
  'The conversation and the files': '对话和文件',
  'The conversation only': '仅对话',
  'The files only': '仅文件',
  'jobs keep running': '后台任务继续运行',
  'ends {name}': '将结束 {name}',
  'turn {name}': '第 {name} 轮',
  'Which model?': '使用哪个模型？',
  'Which model of {name}?': '使用 {name} 的哪个模型？',
  'Which reasoning effort?': '使用哪种思考强度？',
  'What may the agent do?': '智能体可以做什么？',
}
