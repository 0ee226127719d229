// Runs the scripts that webgpu.cpp asks for, one at a time: `webgpu_server.mjs INSTALLATION MAILBOX`, under node or deno.
import {existsSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import process from 'node:process';
import {setTimeout} from 'node:timers/promises';
import {pathToFileURL} from 'node:url';

const [installation, mailbox] = process.argv.slice(2);
const parent = process.ppid;

// Dawn refuses the lavapipe of older systems, which the other tests use.
process.env.VK_ICD_FILENAMES = process.env.VK_DRIVER_FILES = `${installation}/lavapipe.json`;
process.env.XDG_RUNTIME_DIR = mailbox;
if (!globalThis.Deno) {
  const dawn = await import(pathToFileURL(createRequire(`${installation}/`).resolve('webgpu')));
  Object.assign(globalThis, dawn.globals, {dawn: dawn.create([])});
}

async function answer({script, argument}) {
  try {
    return {result: await (await import(pathToFileURL(script))).default(argument) ?? null};
  } catch (error) {
    return {error: error.stack};
  }
}

while (existsSync(mailbox) && process.ppid === parent) {
  if (!existsSync(`${mailbox}/request`)) {
    await setTimeout(4);
    continue;
  }
  const request = JSON.parse(readFileSync(`${mailbox}/request`, 'utf8'));
  rmSync(`${mailbox}/request`);
  writeFileSync(`${mailbox}/answer`, JSON.stringify(await answer(request)));
  renameSync(`${mailbox}/answer`, `${mailbox}/reply`);
}
process.exit(0);
