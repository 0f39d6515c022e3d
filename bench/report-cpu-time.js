// Preloaded into dsh. Precedes the line that has its address with the CPU time of its main thread so far.
const write = process.stdout.write.bind(process.stdout)

process.stdout.write = (/** @type {any} */ chunk, /** @type {any[]} */ ...rest) => {
  if (String(chunk).includes('dsh web: ')) {
    const { user, system } = process.threadCpuUsage()
    write(`cpu-ms=${(user + system) / 1000}\n`)
  }
  return write(chunk, ...rest)
}
