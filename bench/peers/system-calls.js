// A lower bound of each memory command: only the system calls that its guarantees need, with no lock and no check.
// They run on one worker thread, since a sync must not block the event loop. The history takes its cheapest durable
// form, which is to overwrite an allocated block, and a replaced file is freed after the reply.
import { once } from 'node:events'
import * as fs from 'node:fs'
import { basename, join } from 'node:path'
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads'

/** @param {string} directory holds every note, by its file name @returns {(args: object) => Promise<string>} */
export function createSystemCallTool(directory) {
  const worker = new Worker(import.meta.filename, { workerData: directory, execArgv: [] })
  worker.unref()
  return async (args) => {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has no origin
    worker.postMessage(args)
    const [reply] = await once(worker, 'message')
    return reply
  }
}

/** @param {import('node:worker_threads').MessagePort} port @param {string} directory */
function serveCommands(port, directory) {
  fs.mkdirSync(directory)
  const directoryDescriptor = fs.openSync(directory, 'r')
  const historyDescriptor = fs.openSync(join(directory, 'history'), 'w')
  const locateNote = (/** @type {string} */ path) => join(directory, basename(path))

  /** @param {string} path @param {string} text */
  function writeNote(path, text) {
    fs.writeFileSync(locateNote('temporary'), text, { flush: true })
    fs.renameSync(locateNote('temporary'), locateNote(path))
  }

  /** @param {any} args @param {string} text the note's current text */
  function changeNote(args, text) {
    const { command, path } = args
    fs.writeSync(historyDescriptor, text, 0)
    if (command !== 'create' && command !== 'rename') fs.fdatasyncSync(historyDescriptor)
    if (command === 'create') writeNote(path, args.file_text)
    if (command === 'str_replace') writeNote(path, text.replace(args.old_str, args.new_str))
    if (command === 'insert') writeNote(path, args.insert_text + text)
    if (command === 'rename') fs.renameSync(locateNote(args.old_path), locateNote(args.new_path))
    if (command === 'delete') fs.unlinkSync(locateNote(path))
    fs.fsyncSync(directoryDescriptor)
    return 'Done.'
  }

  port.on('message', (args) => {
    if (args.command === 'create') return port.postMessage(changeNote(args, args.file_text))
    const descriptor = fs.openSync(locateNote(args.path ?? args.old_path), 'r')
    const text = fs.readFileSync(descriptor, 'utf8')
    port.postMessage(args.command === 'view' ? text : changeNote(args, text))
    fs.closeSync(descriptor)
  })
}

if (!isMainThread && parentPort) serveCommands(parentPort, workerData)
