// Takes the README's screenshots of the chat and the Memory page: `node scripts/screenshot.js`, after `npm test`.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { launchBrowser, openSettings, openWebUi } from '../testbed/browser.js'
import { createListedSession, expandToolCalls, openSession } from '../testbed/chat.js'
import { ROOT, DshFixture } from '../testbed/dsh-fixture.js'
import { callTool, replyWith, saveNote } from '../testbed/scripted-model.js'

const TEST_SCRIPT = `[ "$REDIS_PORT" = 6390 ] && echo '12 passed' && exit
echo 'Error: connect ECONNREFUSED 127.0.0.1:6379'; exit 1
`

const SCENARIOS = {
  'en-US': {
    titles: ['Checkout tests and coupons', 'Coupon support'],
    requests: ['Fix the checkout tests, then add coupons.', 'Continue where we left off.'],
    todos: ['Fix the checkout tests', 'Add coupon support'],
    testDescription: 'Run the checkout tests',
    replies: ['The tests pass. Coupons are next.', 'The tests pass on port 6390, as last time. Now for the coupons.'],
    notes: {
      'style.md': 'Use pnpm, never yarn.\nKeep commits small, and say why in the body.\n'.repeat(20),
      'reviews.md': 'Lead with what is wrong, then with what to do about it.\n'.repeat(12),
      'repo/deploy.md': 'Warm the cache before a deploy, or its health check times out.\n'.repeat(10),
    },
  },
  'zh-CN': {
    titles: ['结算测试和优惠券', '优惠券功能'],
    requests: ['先修好结算测试，再加上优惠券功能。', '接着上次的继续。'],
    todos: ['修好结算测试', '加上优惠券功能'],
    testDescription: '运行结算测试',
    replies: ['测试通过了，下一步做优惠券。', '和上次一样改用 6390 端口后，测试通过了。现在开始做优惠券。'],
    notes: {
      '习惯.md': '用 pnpm，不要用 yarn。\n提交要小，并在正文里写明原因。\n'.repeat(20),
      '评审.md': '先说问题，再说怎么改。\n'.repeat(12),
      'repo/部署.md': '部署前先预热缓存，否则健康检查会超时。\n'.repeat(10),
    },
  },
}

await using browser = await launchBrowser()
for (const [locale, scenario] of Object.entries(SCENARIOS)) {
  const getImagePath = (/** @type {string} */ name) => join(ROOT, 'docs', `${name}.${locale.slice(0, 2)}.png`)
  await using fixture = await DshFixture.create(['web'])
  const web = await fixture.startWeb()
  await runSessions(web, scenario)
  await using page = await openWebUi(browser, web, { locale, viewport: { width: 1100, height: 830 } })

  await openSession(page, scenario.titles[1])
  await expandToolCalls(page)
  await page.locator('[data-notice] .title').last().click()
  await page.mouse.move(0, 0)
  await page.screenshot({ path: getImagePath('chat'), animations: 'disabled' })

  await openSettings(page, web)
  await page.getByRole('button', { name: /^(Memory|记忆)$/ }).click()
  await page.getByRole('meter').first().waitFor()
  await page.getByRole('dialog').screenshot({ path: getImagePath('memory-page'), animations: 'disabled' })
}

/**
 * The first session resolves an error and leaves a todo. The second receives the handoff, and a hint for that error.
 * @param {import('../testbed/web-server.js').WebServer} web @param {(typeof SCENARIOS)[keyof typeof SCENARIOS]} scenario
 */
async function runSessions(web, { titles, requests, todos, testDescription, replies, notes }) {
  writeFileSync(join(web.fixture.workspace, 'test.sh'), TEST_SCRIPT)
  const testRuns = ['sh test.sh', 'REDIS_PORT=6390 sh test.sh'].map((command) =>
    callTool('bash', { command, description: testDescription }),
  )
  const todoList = todos.map((content, index) => ({ content, status: index === 0 ? 'completed' : 'pending' }))
  const writes = Object.entries(notes).map(([name, text]) => saveNote(`/memories/${name}`, text))
  const scripts = [[...testRuns, ...writes, callTool('todo_write', { todos: todoList })], testRuns]
  for (const [index, steps] of scripts.entries()) {
    const session = await createListedSession(web)
    await web.callSessionApi('rename', { sessionId: session.id, title: titles[index] })
    await session.sendMessage(requests[index], ...steps, replyWith(replies[index]))
  }
}
