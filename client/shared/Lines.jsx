// Preformatted text: numbered lines and diffs.

/** @param {{ lines: string[], firstLine: number, currentLine?: number }} props */
export function NumberedLines({ lines, firstLine, currentLine }) {
  return (
    <pre className="code lines numbered" tabIndex={0}>
      {lines.map((line, index) => (
        <span key={index} data-number={firstLine + index} aria-current={firstLine + index === currentLine || undefined}>
          {line}
        </span>
      ))}
    </pre>
  )
}

/** @param {{ diff: string }} props `diff` is in the unified format, without file headers */
export function Diff({ diff }) {
  const rows = []
  let [oldLine, newLine] = [1, 1]
  for (const [index, line] of splitLines(diff).entries()) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line)
    if (header) {
      ;[oldLine, newLine] = [Number(header[1]), Number(header[2])]
      if (index > 0) rows.push(<span key={index} className="muted" data-number="⋯" />)
      continue
    }
    const Line = line[0] === '+' ? 'ins' : line[0] === '-' ? 'del' : 'span'
    rows.push(
      <Line key={index} data-number={Line === 'del' ? oldLine : newLine}>
        {line.slice(1)}
      </Line>,
    )
    if (Line !== 'ins') oldLine++
    if (Line !== 'del') newLine++
  }
  return (
    <pre className="code lines numbered diff" tabIndex={0}>
      {rows}
    </pre>
  )
}

/** @param {string} text */
export const splitLines = (text) => text.replace(/\n$/, '').split('\n')
