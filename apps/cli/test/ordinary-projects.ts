// A small project in each of three ecosystems. `publish` builds a package and returns what a registry serves for it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Packs `files` with a shell command that writes `archive`. */
function pack({ box, sh }, name, files, command) {
  const folder = join(box.root, 'packages', name)
  box.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [join(folder, 'in', path), text])))
  sh(command, join(folder, 'in'))
  return readFileSync(join(folder, 'archive'))
}

/** Go refuses an archive that lists folders, so only files are added. */
const ZIP = `python3 -c 'import sys, zipfile
with zipfile.ZipFile("../archive", "w") as archive: [archive.write(path) for path in sys.argv[1:]]' $(find * -type f)`

const npm = {
  program: 'npm',
  files: (registry) => ({
    '../home/.npmrc': `registry=${registry}/\n//elsewhere.test/:_authToken=npm-s3cret\n`,
    '.gitignore': 'node_modules\n.worktrees\n',
    'package.json': JSON.stringify({ name: 'app', scripts: { test: 'node test.js', dev: 'node server.js' } }),
    'test.js': "console.log(require('left'), require('right'))",
    'server.js': `const server = require('http').createServer((_, response) => response.end('served'))
      server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('/tmp/port', String(server.address().port)))`,
  }),
  publish(name, world) {
    const manifest = { name, version: '1.0.0' }
    const files = { 'package/package.json': JSON.stringify(manifest), 'package/index.js': `module.exports = '${name}'` }
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${world.url}/${name}.tgz` } } }
    return {
      [`/${name}`]: JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions }),
      [`/${name}.tgz`]: pack(world, name, files, 'tar -czf ../archive package'),
    }
  },
  install: (name) => `npm install ${name}`,
  test: 'npm test',
  serve: 'npm run dev',
}

const python = {
  program: 'python3',
  files: (registry) => ({
    '../home/.config/pip/pip.conf': `[global]\nindex-url = ${registry}/simple\n`,
    '.gitignore': '.venv\n.worktrees\n',
    'pyproject.toml': '[project]\nname = "app"\nversion = "1.0"\n',
    'check.py': 'import left, right\nprint(left.NAME, right.NAME)\n',
    'index.html': 'served',
    'server.py': `import http.server as web, pathlib
server = web.HTTPServer(("127.0.0.1", 0), web.SimpleHTTPRequestHandler)
pathlib.Path("/tmp/port").write_text(str(server.server_port))
server.serve_forever()`,
  }),
  publish(name, world) {
    const [info, wheel] = [`${name}-1.0.dist-info`, `/${name}-1.0-py3-none-any.whl`]
    const files = {
      [`${name}.py`]: `NAME = "${name}"`,
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`,
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/RECORD`]: '',
    }
    return {
      [`/simple/${name}/`]: `<!DOCTYPE html><a href="${wheel}">${name}</a>`,
      [wheel]: pack(world, name, files, ZIP),
    }
  },
  install: (name) => `{ [ -d .venv ] || python3 -m venv .venv; } && .venv/bin/pip install ${name}`,
  test: '.venv/bin/python check.py',
  serve: '.venv/bin/python server.py',
}

const go = {
  program: 'go',
  files: (registry) => ({
    '../home/.config/go/env': `GOPROXY=${registry}\nGOSUMDB=off\nCGO_ENABLED=0\n`,
    '.gitignore': '.worktrees\n',
    'go.mod': 'module app\n\ngo 1.18\n',
    'check/main.go': `package main
import ("example.test/left"; "example.test/right")
func main() { println(left.Name, right.Name) }`,
    // Compiling net/http with an empty cache would take longer than the rest of the test.
    'server/main.go': `package main
import ("net"; "os"; "strconv")
func main() {
  listener, _ := net.Listen("tcp", "127.0.0.1:0")
  os.WriteFile("/tmp/port", []byte(strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)), 0o600)
  for {
    client, _ := listener.Accept()
    client.Read(make([]byte, 4096))
    client.Write([]byte("HTTP/1.0 200 OK\\r\\n\\r\\nserved"))
    client.Close()
  }
}`,
  }),
  publish(name, world) {
    const module = `example.test/${name}`
    const files = {
      [`${module}@v1.0.0/go.mod`]: `module ${module}\n`,
      [`${module}@v1.0.0/${name}.go`]: `package ${name}\nconst Name = "${name}"\n`,
    }
    return {
      [`/${module}/@v/list`]: 'v1.0.0\n',
      [`/${module}/@v/v1.0.0.info`]: '{"Version": "v1.0.0"}',
      [`/${module}/@v/v1.0.0.mod`]: `module ${module}\n`,
      [`/${module}/@v/v1.0.0.zip`]: pack(world, name, files, ZIP),
    }
  },
  install: (name) => `go get example.test/${name}`,
  test: 'go run ./check',
  serve: 'go run ./server',
}

export const PROJECTS = { npm, Python: python, Go: go }
