// How much of each budget the notes take, and which lines don't fit.
import { t } from '../locale.js'
import { openView } from '../navigation.js'
import { formatPath, formatSize } from '../shared/format.js'
import { InlineLink } from '../shared/Row.jsx'

/** @import { BudgetUsage, NoteListing } from '../types.js' */

const MAX_LISTED_OMISSIONS = 5

/** @param {{ overview: NoteListing }} props */
export function Budgets({ overview: { budget, repoBudget, repo } }) {
  return (
    <>
      <NoteBudget label={t('user.title')} usage={budget} />
      {repoBudget && repo.directory && <NoteBudget label={t('repo.title')} usage={repoBudget} />}
    </>
  )
}

/** @param {{ label: string, usageText: string, ratio: number, isExceeded?: boolean }} props */
export function Meter({ label, usageText, ratio, isExceeded }) {
  const percent = Math.min(100, Math.round(100 * ratio))
  return (
    <div className="budget">
      <span>{label}</span>
      <div
        className={isExceeded ? 'meter exceeded' : 'meter'}
        role="meter"
        aria-label={label}
        aria-valuenow={percent}
        aria-valuetext={usageText}
      >
        <div style={{ width: `${percent}%` }} />
      </div>
      <span className={isExceeded ? 'warning' : 'hint'}>{usageText}</span>
    </div>
  )
}

/** @param {number} bytes @param {number} maxBytes */
export const formatByteUsage = (bytes, maxBytes) =>
  t('budget.bytes', { bytes: formatSize(bytes), maxBytes: formatSize(maxBytes) })

/** @param {{ label: string, usage: BudgetUsage }} props */
function NoteBudget({ label, usage: { totalLines, maxLines, totalBytes, maxBytes, omissions } }) {
  const usageText = `${t('budget.lines', { lines: totalLines, maxLines })} · ${formatByteUsage(totalBytes, maxBytes)}`
  const ratio = Math.max(totalLines / (maxLines || 1), totalBytes / (maxBytes || 1))
  const unlistedCount = omissions.length - MAX_LISTED_OMISSIONS
  return (
    <>
      <Meter label={label} usageText={usageText} ratio={ratio} isExceeded={omissions.length > 0} />
      {omissions.length > 0 && (
        <ul className="warning">
          {omissions.slice(0, MAX_LISTED_OMISSIONS).map(({ path, firstLine, lastLine }) => (
            <li key={path}>
              <InlineLink onClick={() => openView({ kind: 'note', path, line: firstLine })}>
                {formatPath(path)}
              </InlineLink>
              {t('budget.omission', { firstLine, lastLine })}
            </li>
          ))}
          {unlistedCount > 0 && <li>{t('count.more', { count: unlistedCount })}</li>}
          <li>{t('budget.advice')}</li>
        </ul>
      )}
    </>
  )
}
